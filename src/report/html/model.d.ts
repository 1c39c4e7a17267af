// The parts of results.json and film.js that the report reads. See docs/formats.md.

interface Rect { x: number; y: number; width: number; height: number }
interface Place { file: string; line: number; text: string; callers?: Place[] }
interface Shot { width: number; height: number; hash: string }
interface Change { widget: string; kind: string; how: string }

interface PictureChange {
  label: string;
  recorded: Shot | null;
  current: Shot | null;
  overlay: string | null;
  regions: Rect[];
  changes: Change[];
}

interface Problem {
  kind: string;
  message: string;
  place?: Place;
  picture?: PictureChange;
  diff?: string;
  cause?: string;
}

interface TestResult {
  name: string;
  script: string;
  status: string;
  seconds: number;
  folder: string;
  kept?: string[];
  baseline?: string;
  recording?: string;
  problems?: Problem[];
  notes?: string[];
  environment?: string[];
  acceptable?: boolean;
  filmstrip?: boolean;
}

interface Run {
  started: string;
  seconds: number;
  host: string;
  commit: string | null;
  shard: { number: number; count: number } | null;
  purpose: string | null;
  folder: string;
  title?: string;
  suspects?: string[];
  total: number;
  counts: Record<string, number>;
  interrupted: boolean;
}

interface Cause { id: string; headline: string; tests: string[]; acceptable: boolean }

interface Results { run: Run; tests: TestResult[] }

interface Film {
  focus: Rect;
  before: number;
  after: number;
  frames: { place: Place; failed: boolean; patch: Rect | null }[];
}
