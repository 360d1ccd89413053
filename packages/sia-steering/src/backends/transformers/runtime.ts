// The parts of @huggingface/transformers that the adapter uses, so that it needs no import of that package.

export interface Tensor {
  readonly type: string;
  readonly dims: readonly number[];
  readonly data: TensorData;
  to(type: string): Tensor;
  dispose(): void;
}

export interface TensorData {
  readonly length: number;
  subarray(from: number, below: number): TensorData;
  set(values: TensorData, offset: number): void;
}

export type TensorClass = new (type: string, data: unknown, dims: readonly number[]) => Tensor;

export type Forward = (inputs: Record<string, unknown>) => Promise<Record<string, Tensor>>;

/** A text-generation pipeline, or a model from `AutoModelForCausalLM` with its tokenizer. */
export interface TransformersParts {
  readonly model: {
    readonly config: object;
    readonly generation_config?: object | null;
    forward(inputs: object): Promise<unknown>;
  };
  readonly tokenizer: {
    (text: string): { input_ids: object };
    readonly eos_token_id?: number;
    readonly chat_template?: unknown;
    apply_chat_template?(messages: { role: string; content: string }[], options: object): unknown;
    encode(text: string, options?: { add_special_tokens?: boolean }): number[];
    decode(tokens: number[], options: { skip_special_tokens: boolean; clean_up_tokenization_spaces: boolean }): string;
  };
}
