// The types of the messages on a display's socket, as supervisor/src/page/protocol.rs defines them. It has no code.

/** @import { Point, Rect, Size } from "../shared/screen.js" */

/**
 * @typedef {{title: string, size: Size, access: "Watch" | "Operate", no_inspector: string | null}} Welcome
 * @typedef {"Agent" | "ThisViewer" | "AnotherViewer"} Controller
 * @typedef {{control: Controller, action: string | null, under_way: boolean, mark: Point | null}} Status
 * @typedef {{number: number, words: string, source: string, status: string, result: string, took_ms: number,
 *   point: Point | null, has_picture: boolean}} Call
 * @typedef {{number: number, png: [string, Size] | null, is_before: boolean}} Picture
 * @typedef {{ref: string, depth: number, role: string, name: string, value: string | null, control_id?: string,
 *   description?: string, states: string[], unknown_states?: string[], rect: Rect}} Control
 * @typedef {{rect: Rect, window: string, control: Control | null, text: string | null, is_by_position: boolean,
 *   does_point_matter: boolean,
 *   snippets: {command: string, yaml: string, python: string}, assertions: {yaml: string, arguments: object}[]}} Inspected
 * @typedef {{windows: {title: string, controls: Control[], texts: [string, Rect][]}[], notes: string[]}} Tree
 * @typedef {{id: number, yaml: string, point: Point | null, is_by_position: boolean, can_be_secret: boolean}} Step
 * @typedef {{is_on: boolean, is_busy: boolean, is_full: boolean, has_gaps: boolean,
 *   file: string | null, steps: Step[]}} Steps
 */

/**
 * What the page receives. `Frame` is a binary message, and `Lost` is the end of the socket.
 * @typedef {object} Updates
 * @property {Welcome} Welcome
 * @property {string} Refused
 * @property {null} Closed
 * @property {null} Lost
 * @property {ArrayBuffer} Frame
 * @property {Status} Status
 * @property {string} Clipboard
 * @property {string} Notice
 * @property {Call[]} Calls
 * @property {Picture} Picture
 * @property {{serial: number, found: Inspected | null, error: string | null}} Inspected
 * @property {{serial: number, rects: Rect[], error: string | null}} Matches
 * @property {Tree} Tree
 * @property {Steps} Steps
 * @property {{name: string, content: string, notes: string[]}} File
 */

/**
 * @typedef {"ReleaseAll" | "GetClipboard" | "HandBack" | "TakeControl" | {Move: Point}
 *   | {Button: {button: string, press: "Down" | "Up", at: Point, modifiers: string[]}}
 *   | {Scroll: {dx: number, dy: number}} | {Modifiers: string[]} | {KeyDown: {key: string, modifiers: string[]}}
 *   | {KeyUp: string} | {Text: string} | {SetClipboard: string}} Input
 * @typedef {"Tree" | {Point: {serial: number, at: Point}} | {Control: {serial: number, id: string}}
 *   | {Search: {serial: number, locator: string}}} Question
 * @typedef {"Start" | "Stop" | "Finish" | {Delete: number} | {MakeSecret: number} | {Assert: object}
 *   | {Save: "Yaml" | "Python"}} RecorderCommand
 * @typedef {"Shown" | {Input: Input} | {Picture: number} | {Inspect: Question} | {Recording: RecorderCommand}} Request
 */

export {};
