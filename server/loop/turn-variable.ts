/** Holds the run's id in every process of a role's turn. */
export const TURN_VARIABLE = "POCKETDECK_TURN";
