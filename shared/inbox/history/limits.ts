export const DEFAULT_HISTORY_DAYS = 90;

/** Over a thousand requests a day for the default time. Past it, the oldest go early. */
export const MAX_HISTORY_ITEMS = 100_000;

/** A few screens of a phone. */
export const HISTORY_PAGE = 50;

/** Longer than anything typed into a search box. Past it: 400. */
export const MAX_SEARCH_CHARACTERS = 200;

/** Of each request, how much can be found by a search. It holds all but a long diff or plan. */
export const SEARCHED_CHARACTERS = 4000;

/** Bars that still fit a phone's width. */
export const CHART_DAYS = 14;
