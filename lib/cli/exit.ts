/** The exit codes that scripts rely on. */
export const EXIT = { complete: 0, ownFault: 1, badInput: 2, incomplete: 3, notMet: 4 } as const;
