// The parts of node-llama-cpp that the adapter uses, so that it needs no import of that package.

/** The class `Template` of @huggingface/jinja. */
export type JinjaTemplate = new (source: string) => { render(values: Record<string, unknown>): string };

/** What `context.getSequence()` gives. */
export interface LlamaCppSequence {
  readonly contextTokens: readonly number[];
  eraseContextTokenRanges(ranges: { start: number; end: number }[]): Promise<void>;
  controlledEvaluate(
    input: readonly unknown[],
  ): Promise<(undefined | { next: { probabilities?: ReadonlyMap<number, number> } })[]>;
  dispose(): void | Promise<void>;
}

/** What `model.createContext()` gives. */
export interface LlamaCppContext {
  readonly contextSize: number;
  readonly sequencesLeft: number;
  getSequence(): LlamaCppSequence;
  readonly model: {
    readonly fileInfo?: { readonly metadata: { readonly tokenizer?: { readonly chat_template?: string } } };
    readonly tokens: {
      readonly bos: number | null;
      readonly eos?: number | null;
      readonly shouldPrependBosToken: boolean;
    };
    tokenize(text: string, specialTokens: boolean): readonly number[];
    detokenize(tokens: readonly number[], specialTokens?: boolean): string;
    isEogToken(token: number | undefined): boolean;
  };
}
