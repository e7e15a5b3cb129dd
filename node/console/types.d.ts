// What the server sends. Times are nanoseconds, and places are metres on the site's grid.
declare namespace api {
  type Level = 0 | 1 | 2;
  type XY = { X: number; Y: number };
  type Grid = { west: number; north: number; cell: number; width: number; height: number };
  type Site = { name: string; synthetic: boolean; grid: Grid; wavelengths: number[] | null };
  type Budget = { name: string; unit: "m" | "s" | "%" | ""; left: number; of: number };
  type Device = { name: string; level: Level; detail: string };
  type Reading = { values: number[] | null; number: number; when: number };

  interface Member {
    id: number;
    name: string;
    diver: boolean;
    orders: boolean;
    phase: string;
    reason: string;
    at: XY | null;
    age: number;
    stale: boolean;
    depth: number | null;
    heading: number | null;
    plan: XY[] | null;
    station: XY | null;
    home: XY | null;
    budgets: Budget[] | null;
  }

  interface Dive {
    leg: number;
    target: string;
    guided: boolean;
    bearing: number;
    magnetic: number | null;
    range: number;
    heading: number | null;
    arrived: boolean;
    here: string;
    detail: string;
    warning: string;
    position: Device;
    link: Device;
    classes: string[] | null;
    undo: string;
    budgets: Budget[] | null;
  }

  type Action = { kind: string; to?: number; at?: XY; leg?: number; cover?: number[]; class?: string };
  // The last two fates are the page's own, until the node has answered.
  type Fate = "sent" | "acknowledged" | "refused" | "expired" | "sending" | "no answer";
  type Ticket = Action & { key: string; when: number; fate: Fate; why: string };

  interface State {
    members: Member[] | null;
    samples: number;
    devices: Device[] | null;
    alarms: { level: Level; text: string }[] | null;
    dive: Dive | null;
    note: string;
    boot: string;
    now: number;
    age: number;
    lines: { level: Level; text: string; when: number }[] | null;
    tickets: Ticket[] | null;
    track: { edition: number; from: number; points: [number, number, number][] | null };
    spectrum: Reading;
    photo: Reading;
  }

  type Key = { name: string; colour: string };

  interface Layer {
    png: string | null;
    tag: string;
    grid: Grid;
    title: string;
    keys: Key[] | null;
    ramp: string[] | null;
    top: number;
    classes: Key[] | null;
    sampled: number;
    age: number;
  }

  type Place = { position: string; depth: number | null; hazard: string; cover: (Key & { mean: number; sd: number })[] | null };
}
