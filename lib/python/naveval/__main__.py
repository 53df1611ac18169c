"""`python -m naveval` is the naveval command, run from the copy that this package carries."""

import os
import subprocess
import sys

from .launcher import SimulatorError, naveval_command

try:
    command = [*naveval_command(), *sys.argv[1:]]
except SimulatorError as error:
    print(error, file=sys.stderr)
    sys.exit(2)

os.environ["INIT_CWD"] = os.getcwd()
# Python agents then run on this interpreter, even if its environment was never activated.
if sys.prefix != sys.base_prefix:
    os.environ["VIRTUAL_ENV"] = sys.prefix
if os.name == "nt":
    sys.exit(subprocess.call(command))
os.execv(command[0], command)
