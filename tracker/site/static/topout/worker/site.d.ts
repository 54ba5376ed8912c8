/** Defined by /service-worker.js, before it imports the scripts in this folder. */
declare const SITE: {
  home: string;
  inventory: string;
  static: string;
  copyHeader: string;
  /** A POST to one of these may end the session without showing any of Topout's own pages. */
  sessionEnds: string[];
};
