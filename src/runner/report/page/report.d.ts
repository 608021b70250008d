// The data in the page: report.json as docs/results.md describes it, with each value as text.

type Spot = [number, number];
type Status = "pass" | "fail" | "error" | "skipped" | "not_run";

interface Thing { kind: string; name: string; at: [number, number, number] }
interface Moment {
  text: string; step: number; place: string; code: string; left_out: number; game_ms: number; frame: number;
  values: Record<string, string>; things: Thing[]; log: string[];
}
interface Shot { game_ms: number; frame: number; file: string }
interface Trace { moments: Moment[]; is_cut_short: boolean; film: Shot[]; replay_differs: string }
interface Excerpt { file: string; line: number; first_line: number; lines: string[] }
interface PlaceMap { caption: string; areas: Spot[][]; path: Spot[]; marks: { at: Spot; label: string }[] }
interface Step { step: string; text: string; status: Status; at_game_ms: number; game_ms: number; log: string[] }

interface Test {
  suite: string; id: string; file: string; tags: string[]; repetition: number; env: string; batch: number | null;
  status: Status; flaky: boolean; ms: number; game_ms: number; reason: string | null; command: string | null;
  failures: { check: string; expected: string; actual: string; differences?: string[] }[];
  warnings: string[]; earlier_failures: string[]; log_tail: string[]; steps: Step[];
  values: Record<string, string>; series: Record<string, [number, unknown][]>; frames: Record<string, string>;
  bounds: Record<string, Record<string, number>>; crash: { stack: string[] } | null; map: PlaceMap | null;
  trace: Trace | null; sources: Excerpt[];
}

interface Coverage { share: string; files: string[][] }

interface Difference {
  test: string; what: string; a: string; b: string; game_ms: number | null;
  curves?: [number, unknown][][]; pictures?: { name: string; file: string }[];
}
