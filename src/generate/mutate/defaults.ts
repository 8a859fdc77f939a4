export const DEFAULT_MUTANTS = 30;
export const LANGUAGES = ["go", "rust", "python", "typescript"] as const;
