export type Point = [x: number, y: number];

/** A whole number from 0 to 2⁶⁴ − 1. */
export type Seed = number | bigint;

export type Simd = "scalar" | "simd128";

/** One player's controls, each from −1 to 1: forwards, and anticlockwise. */
export interface Input {
  thrust: number;
  turn: number;
}

export interface BodyState {
  position: Point;
  angle: number;
  velocity: Point;
  spin: number;
  mass: number;
  sleeping: boolean;
}

/** Where a query met a body. */
export interface Hit {
  body: string;
  point: Point;
  normal: Point;
  distance: number;
}

/** A circle's centre, a segment's ends or a polygon's corners, in its body's frame. */
export interface Shape {
  /** Its body's place in `bodyNames()` and `poses()`. */
  body: number;
  points: Point[];
  radius: number;
  sensor: boolean;
  static: boolean;
}

/** An event, with the fields that `fixmunk run --json` gives it. */
export interface WorldEvent {
  tick: number;
  kind: string;
  [field: string]: unknown;
}

/** What the verifier computed, under the names of `fixmunk verify --json`. */
export interface Accepted {
  ticks: number;
  hash: string;
  level: string;
  level_trusted: boolean;
  origin: string;
  /** In decimal. */
  seed: string;
  work: number;
  recovered: boolean;
  outcome: { players: { name: string; position: Point }[] };
}

export type Verdict =
  { ok: true; accepted: Accepted } | { ok: false; kind: string; message: string };

export type Notice =
  | { kind: "joined"; seat: number | null; tick: number }
  | {
      kind: "event";
      event: WorldEvent;
      /** Each prediction is followed by its confirmation or its retraction. */
      certainty: "predicted" | "confirmed" | "retracted";
      /** Whether it is announced for the first time: the moment to play its sound. */
      first: boolean;
    }
  | { kind: "input_refused" | "desync"; message: string };
