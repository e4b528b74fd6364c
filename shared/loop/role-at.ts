// Apart from the schemas, so that the page does not load their library.

/** Who holds the baton in each state. */
export const ROLE_AT = {
  design_requested: "design",
  impl_requested: "impl",
  recount_requested: "design",
  review_requested: "design",
  done: "human",
} as const;
