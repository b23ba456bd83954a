/** The messages of server/tagahead_server/messages.py, as a client sees them. */

export const GROUPS = ["what", "where", "when", "activity", "mood", "look"] as const;

export interface About {
  photo?: string;
  tags?: string[];
  title?: string;
  description?: string;
  taken?: string;
  lat?: number;
  lon?: number;
}

export interface Question {
  tags: string[];
  prefix: string;
  limit: number;
}

export interface Suggestion {
  tag: string;
  score: number;
  facet: string;
  reasons: string[];
}

export interface Answer {
  suggestions: Suggestion[];
  lacking: string[];
}

export interface NumberedAnswer extends Answer {
  session: string;
  seq: number;
  revision: number;
}

export interface Status {
  session: string;
  state: "ready" | "analysing" | "downloading" | "offline" | "failed";
  notes: string[];
  message: string;
  progress: number | null;
  own_tags: string[];
  last_tags: string[];
}

export interface Related {
  broader: string[];
  narrower: string[];
}

export const VERDICTS = ["accept", "remove", "dismiss", "block", "unblock"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Failure {
  error: { code: string; message: string };
}
