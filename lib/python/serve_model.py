"""Starts the model server from a copy of naveval whose Python package is not installed."""

from naveval.model_server.main import main

if __name__ == "__main__":
    main()
