// Quick fixes, refactorings and "fix all".
import { setTimeout } from "node:timers/promises";
import { diffLines } from "diff";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Command,
  type CreateFile,
  type TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { type FileChange, fixAll } from "../engine";
import { remember } from "../base/collections";
import { editsBySource, inTextOrder } from "../base/edits";
import { hazardsOf, isSafe, safe, safeUnless, type Finding, type Fix } from "../model/finding";
import { offsetAt } from "../base/position";
import type { Place, SourceFile, TextEdit } from "../base/source";
import type { Report } from "../model/report";
import { type Context, findingsTouching, sourceOf, squiggledPlaces } from "./context";
import { diagnosticsOf } from "./diagnostics";
import { rangeOf } from "./documents";
import type { UnsafeFix } from "./protocol";
import { fixDetails, menuTitle } from "../render/fix-text";

const fixAllKind: string = `${CodeActionKind.SourceFixAll}.openclLayout`;
export const codeActionKinds: string[] = [CodeActionKind.QuickFix, CodeActionKind.Refactor, fixAllKind];
/** Its argument is a `WorkspaceEdit`, which the server asks the editor to apply. */
export const applyCommand: string = "openclLayout.applyEdit";

/** Each fix is verified by analysing again, so a wide selection gets those of its first findings only. */
const mostFindings = 8;

/** Where decoding replaced bytes. An editor that saves the file writes the replacement in their place. */
function undecodedIn(source: SourceFile): Place | undefined {
  const start = source.text.indexOf("\uFFFD");
  return start < 0 ? undefined : { source, start, end: start + 1 };
}

/** The file that the user is working in is saved anyway, so only the others count. */
export function withEncodingHazards(fix: Fix, path: string): Fix {
  const places = [...editsBySource(fix.edits).keys()].flatMap(
    (source) => (source.path !== path && undecodedIn(source)) || [],
  );
  const reason = "the file is not valid UTF-8, so the editor would damage other characters when it saves";
  return { ...fix, safety: safeUnless([...hazardsOf(fix), ...places.map((place) => ({ reason, place }))]) };
}

function creation(uri: string, text: string): (CreateFile | TextDocumentEdit)[] {
  const start = { line: 0, character: 0 };
  return [
    { kind: "create", uri },
    { textDocument: { uri, version: null }, edits: [{ range: { start, end: start }, newText: text }] },
  ];
}

export function workspaceEdit({ client, documents }: Context, fix: Fix, needsConfirmation: boolean): WorkspaceEdit {
  const newFile = client.createsFiles ? fix.withNewFile : undefined;
  const { edits } = newFile ?? fix;
  const annotationId = needsConfirmation ? "unsafe" : undefined;
  const changes = [...editsBySource(edits)].map(([{ path }, inFile]) => ({
    textDocument: { uri: documents.uriOf(path), version: documents.openAt(path)?.version ?? null },
    edits: inTextOrder(inFile).map(({ place, text }) => ({ range: rangeOf(place), newText: text, annotationId })),
  }));
  if (!client.takesVersionedEdits) {
    return { changes: Object.fromEntries(changes.map((change) => [change.textDocument.uri, change.edits])) };
  }
  const documentChanges = [...(newFile ? creation(documents.uriOf(newFile.path), newFile.text) : []), ...changes];
  if (annotationId === undefined) return { documentChanges };
  const annotation = { label: fix.title, description: fixDetails(fix).join(" "), needsConfirmation };
  return { documentChanges, changeAnnotations: { [annotationId]: annotation } };
}

function actionOf(context: Context, fix: Fix, kind: string): CodeAction {
  const { client, documents } = context;
  const { withNewFile } = fix;
  const title = menuTitle(fix, client.isExtension || client.confirmsEdits);
  // VS Code's own preview hides the reason and lets half a fix be applied, so the extension asks for itself.
  if (client.isExtension && !isSafe(fix)) {
    const unsafe: UnsafeFix = { title: fix.title, details: fixDetails(fix), edit: workspaceEdit(context, fix, false) };
    return { title, kind, command: { title, command: "openclLayout.confirmFix", arguments: [unsafe] } };
  }
  const edit = workspaceEdit(context, fix, client.confirmsEdits && !isSafe(fix));
  if (client.isExtension && withNewFile) {
    const uri = documents.uriOf(withNewFile.path);
    return { title, kind, edit, command: { title, command: "openclLayout.showFile", arguments: [uri] } };
  }
  return { title, kind, edit };
}

/** An editor asks again at each move of the cursor. Any edit makes a new report, and so ends these. */
const fixesByReport: WeakMap<Report, Map<Finding, Fix[]>> = new WeakMap();

function quickFixes(context: Context, report: Report, path: string, findings: readonly Finding[]): CodeAction[] {
  const known = remember(fixesByReport, report, () => new Map<Finding, Fix[]>());
  const [remedies, suppressions]: [CodeAction[], CodeAction[]] = [[], []];
  for (const finding of findings.slice(0, mostFindings)) {
    const verified = remember(known, finding, () => context.service.fixesFor(finding));
    const fixes = verified.map((fix) => withEncodingHazards(fix, path));
    const diagnostics = diagnosticsOf(finding, context.documents).flatMap(([at, found]) =>
      at === path ? [found] : [],
    );
    const quickFix = (fix: Fix): CodeAction => ({ ...actionOf(context, fix, CodeActionKind.QuickFix), diagnostics });
    const preferred = fixes.find(isSafe);
    if (preferred) remedies.push({ ...quickFix(preferred), isPreferred: true });
    remedies.push(...fixes.filter((fix) => fix !== preferred).map(quickFix));
    // The comment is honoured from either twin, so it goes into the file that the user is looking at.
    const place = squiggledPlaces(finding).find(({ source }) => source.path === path) ?? finding.place;
    const suppression = context.service.suppressionFor({ ...finding, place });
    if (suppression) suppressions.push(quickFix(suppression));
  }
  const distinct = new Map<string, CodeAction>();
  for (const action of [...remedies, ...suppressions]) {
    const key = JSON.stringify([action.title, action.edit, action.command]);
    if (!distinct.has(key)) distinct.set(key, action);
  }
  return [...distinct.values()];
}

/** Line by line, so that the cursor and the marks in the rest of the file stay put. */
function editsFor({ before: source, after }: FileChange): TextEdit[] {
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffLines(source.text, after)) {
    const end = offset + (added ? 0 : value.length);
    if (added || removed) {
      const start = edits.at(-1)?.place.end === offset ? edits.pop() : undefined;
      const text = (start?.text ?? "") + (added ? value : "");
      edits.push({ place: { source, start: start?.place.start ?? offset, end }, text });
    }
    offset = end;
  }
  return edits;
}

function fixAllIn(context: Context, path: string): Promise<CodeAction[]> {
  const wants = (finding: Finding): boolean => squiggledPlaces(finding).some(({ source }) => source.path === path);
  if (!context.analysis.lastReport?.findings.some(wants)) return Promise.resolve([]);
  const askedAt = context.documents.changes;
  const isWanted = (): boolean => !context.token.isCancellationRequested && context.documents.changes === askedAt;
  return context.analysis.update(async (service) => {
    const { applied, changes } = await fixAll(service, {
      unsafe: false,
      findings: () => service.report().findings.filter(wants),
      mayEdit: (source) => source.path === path || !undecodedIn(source),
      // The pause lets in a cancellation or an edit.
      mayGoOn: () => setTimeout().then(isWanted),
    });
    // The fixes were tried on the service's own texts. The editor's are still the truth.
    const touched = new Set(applied.flatMap(({ fix }) => fix.edits.map(({ place }) => place.source.path)));
    for (const each of touched) await service.setOpenText(each, context.documents.openAt(each)?.getText());
    const fix = {
      title: "Fix all layout problems that have a safe fix",
      edits: changes.flatMap(editsFor),
      safety: safe,
    };
    return changes.length > 0 && isWanted() ? [actionOf(context, fix, fixAllKind)] : [];
  });
}

/** The editor cancels the request if the edit concerned it. */
async function afterEdit(context: Context, params: CodeActionParams): Promise<CodeAction[]> {
  await setTimeout();
  await context.analysis.settled();
  return context.token.isCancellationRequested ? [] : codeActions(context, params);
}

async function codeActions(context: Context, params: CodeActionParams): Promise<CodeAction[]> {
  const { only, triggerKind } = params.context;
  const source = sourceOf(context, params.textDocument.uri);
  const report = context.analysis.lastReport;
  if (!source || !report) return [];
  const { path } = source;
  const [start, end] = [offsetAt(source, params.range.start), offsetAt(source, params.range.end)];
  const isAskedFor = (kind: string): boolean => only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? false;

  const actions: CodeAction[] = [];
  if (!only || isAskedFor(CodeActionKind.QuickFix)) {
    const findings = findingsTouching(context, path, start, end);
    // Verifying a fix may take long, and must not hold up the next keystroke.
    const gather = (): number => actions.push(...quickFixes(context, report, path, findings));
    if (!context.service.unlessInterrupted(gather, context.analysis.isOvertaken)) return afterEdit(context, params);
  }
  // Not at each move of the cursor: every struct would wear a light bulb.
  if (only ? isAskedFor(CodeActionKind.Refactor) : triggerKind !== CodeActionTriggerKind.Automatic) {
    const refactorings = context.service.refactoringsAt(path, start);
    actions.push(
      ...refactorings.map((fix) => actionOf(context, withEncodingHazards(fix, path), CodeActionKind.Refactor)),
    );
  }
  if (isAskedFor(fixAllKind)) actions.push(...(await fixAllIn(context, path)));
  return actions;
}

export async function actionsOrCommands(context: Context, params: CodeActionParams): Promise<(CodeAction | Command)[]> {
  const actions = await codeActions(context, params);
  if (context.client.takesActionLiterals) return actions;
  return actions.map(({ title, edit, command }) => command ?? { title, command: applyCommand, arguments: [edit] });
}
