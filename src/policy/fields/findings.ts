type Cause = { rule: string; reason: string; field: string };

/** What well-typed values mean for the verdict, gathered in the same pass that checks their types. */
export interface Findings {
  /** Whether an undeclared member is a fault, as it is in arguments and is not in facts. */
  closed: boolean;
  /** The top-level member being checked, which after a fault is the one at fault. */
  field: string;
  denial: Cause | undefined;
  asks: Cause[];
  /** Whether the call carries money, a plain number or a destination that the policy bounds. */
  boundedMoney: boolean;
  boundedNumber: boolean;
  listedDestination: boolean;
  /** Whether an argument is money or a destination with no bound, for which no other value can stand in. */
  openMoney: boolean;
  openDestination: boolean;
}

export function newFindings(closed: boolean): Findings {
  return {
    closed,
    field: "",
    denial: undefined,
    asks: [],
    boundedMoney: false,
    boundedNumber: false,
    listedDestination: false,
    openMoney: false,
    openDestination: false,
  };
}
