import type { Label } from '../table/column.js';

type Labels<Value> = [Extract<Value, Label>] extends [never] ? Label : Extract<Value, Label>;
type Field<Holder, Name> = Name extends keyof Holder ? Holder[Name] : unknown;
type Item<List> = List extends ArrayLike<infer Value> ? Value : unknown;

/** The type of the values that `Target` picks out of `Data`, as far as the compiler can tell. */
export type LabelOf<Data, Target> = Labels<
  Target extends string
    ? Data extends readonly (infer Row)[]
      ? Field<Row, Target>
      : Item<Field<Data, Target>>
    : Item<Target>
>;
