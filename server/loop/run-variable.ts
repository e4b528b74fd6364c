/** Holds the run's id in every process of a role's run. */
export const RUN_VARIABLE = "POCKETDECK_TURN";
