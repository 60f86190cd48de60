// What CI reads: annotations, SARIF, the HTML page, the action's script, and the rules' pages in the built command.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lineHasher } from "../../server/src/cli/line-hash";
import { noColors } from "../../server/src/cli/output";
import { rules } from "../../server/src/engine";
import { pageIntroduction, pageLines, pageMarkdown } from "../../server/src/render/rule-page";
import { folderWith } from "../support/folder";
import { agreeing, cli, lens, run, uncheckable } from "./run";

const [lensKernel, lensHost] = [lens["kernels/lens.cl"], lens["src/lens.hpp"]];

describe("--format github", () => {
  test("annotates from the checkout's root, with the twin and with escapes", async () => {
    const root = folderWith({ "app/a,b%.cl": lensKernel, "app/lens.hpp": lensHost });
    const { status, stdout } = await cli(`${root}/app`, "check --format github", { GITHUB_WORKSPACE: root });
    const [first] = stdout.split("\n");
    expect(status).toBe(1);
    expect(first).toMatch(
      /^::warning file=app\/a%2Cb%25\.cl,line=3,endLine=3,col=12,endColumn=18,title=[^:,]*layout-mismatch/,
    );
    expect(first).toMatch(/::app\/a,b%25\.cl:3:12: .*%0Aapp\/lens\.hpp:3:\d+: /);
    expect(stdout).toMatch(/^::notice .*not-checked/m);
    expect(stdout).toContain("0 errors, 1 warning.");
  });

  test("a failure of --strict is an error, though no finding is", async () => {
    const folder = folderWith(uncheckable);
    expect((await cli(folder, "check --format github")).stdout).not.toContain("::error");
    expect(await cli(folder, "check --format github --strict")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error title=.*--strict fails/m),
    });
  });

  test("a file's name cannot start a command", async () => {
    const folder = folderWith({ "a\n::error::##[error]b.cl": lensKernel, "lens.hpp": lensHost });
    const lines = (await cli(folder, "check --format github --verbose")).stdout.split("\n");
    const log = lines.filter((line) => !/^::(warning|notice) file=/.test(line));
    expect(log.join()).toContain("b.cl");
    expect(log.filter((line) => /^\s*::|##\[/.test(line))).toEqual([]);
  });
});

describe("SARIF", () => {
  const sarifOf = (files: Record<string, string>) =>
    JSON.parse(run(folderWith(files), ["check", "--format", "sarif"], { GITHUB_WORKSPACE: "" }).stdout).runs[0];
  const warningIn = ({ results }: ReturnType<typeof sarifOf>) =>
    results.find(({ level }: { level: string }) => level === "warning");

  test("has what GitHub requires, and fingerprints that survive moved lines", () => {
    const files = { "my é/a#.cl": lensKernel, "l[0]{x}.hpp": lensHost };
    const sarif = sarifOf(files);
    const result = warningIn(sarif);
    expect(result.locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "my%20%C3%A9/a%23.cl" },
      region: { startLine: 3, startColumn: 12, endLine: 3, endColumn: 18 },
    });
    expect(result.message.text).toContain(`\n[l\\[0\\]{{x}}.hpp:3:15](${result.relatedLocations[0].id}): `);
    expect(result.partialFingerprints.primaryLocationLineHash).toBe(lineHasher(lensKernel)(3));
    const moved = warningIn(sarifOf({ ...files, "my é/a#.cl": `// moved\n\n${lensKernel}` }));
    expect(moved.partialFingerprints).toEqual(result.partialFingerprints);

    const described = sarif.tool.driver.rules;
    expect(described[result.ruleIndex].id).toBe("layout-mismatch");
    expect(described.map(({ id }: { id: string }) => id)).toEqual(rules.map(({ name }) => name));
    for (const { fullDescription, help } of described) {
      expect(fullDescription.text).toMatch(/^.{20,1024}$/);
      expect(help.text).toMatch(/^Wrong/m);
      expect(help.markdown).toMatch(/^## Right/m);
    }
  });

  test("braces are doubled, and two faults on one line stay two alerts", () => {
    const { results } = sarifOf({ "k.cl": '__kernel void k(float f) { printf("%s", f); printf("%d", f); }' });
    const hashes = results
      .filter(({ ruleId }: { ruleId: string }) => ruleId === "printf-format")
      .map(({ partialFingerprints }: ReturnType<typeof sarifOf>) => partialFingerprints.primaryLocationLineHash);
    expect(new Set(hashes).size).toBe(2);
    const braced = warningIn(sarifOf({ "lens.cl": lensKernel, "{0}.hpp": lensHost })).message.text;
    expect(braced).toContain("{{0}}.hpp");
  });

  test("the hash of a line is the one that GitHub's upload action gives", () => {
    expect(lineHasher("")(1)).toBe("c129715d7a2bc9a3:1");
    const hashAt = lineHasher(" a\r\nb\n  \t\tc\n d");
    expect([1, 4].map(hashAt)).toEqual(["271789c17abda88f:1", "a23a3dc5e078b07b:1"]);
    expect(lineHasher("same line\n".repeat(30))(3)).toMatch(/:3$/);
  });
});

describe("--format html", () => {
  test("is one page with the verdicts and byte maps, faults first", async () => {
    const { status, stdout } = await cli(folderWith({ ...agreeing, ...lens, ...uncheckable }), "check --format html");
    expect(status).toBe(1);
    const summaries = [...stdout.matchAll(/<summary>(.*?)<\/summary>/g)].map(([, text]) => text.replace(/<.*?>/g, ""));
    expect(summaries.slice(0, 4)).toEqual([
      expect.stringMatching(/^Lens differs on windows-x64 kernels\/lens\.cl:4:3, src\/lens\.hpp/),
      expect.stringMatching(/^Mesh not checked/),
      expect.stringMatching(/^Tile layout agrees/),
      expect.stringMatching(/^use_Lens not checked/),
    ]);
    expect(stdout.match(/<svg /g)).toHaveLength(3);
    expect(stdout).toContain('<a href="#struct-1">Byte map');
    const ids = [...stdout.matchAll(/ id="(.*?)"/g)].map(([, id]) => id);
    expect(new Set(ids).size).toBe(ids.length);
    const references = [...stdout.matchAll(/(?:href="|src="|url\()([^")]*)/g)].map(([, target]) => target);
    expect(references.filter((target) => !ids.includes(target.replace(/^#/, "")))).toEqual([]);
  });

  test("users' text stays text", async () => {
    const commented = lensKernel.replace("origin;", "origin; // </pre><script>x</script>");
    const { stdout } = await cli(
      folderWith({ '<img src="x">.cl': commented, "lens.hpp": lensHost }),
      "check --format html",
    );
    expect(stdout).not.toMatch(/<script|<img/);
    expect(stdout).toContain("&#60;script&#62;x");
    expect(stdout).toContain("&#60;img src=&#34;x&#34;&#62;.cl");
  });
});

describe("explain", () => {
  test("the built command prints a rule's page from any folder, even beside a broken config", () => {
    const { status, stdout } = run(folderWith({ "opencl-layout.json": "{" }), ["explain", "layout-mismatch"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^layout-mismatch\n\nA shared struct[^]*^ {2}camera\.cl:\n {4}typedef struct/m);
  });

  test("it lists the rules, and names the nearest to a wrong one", async () => {
    const folder = folderWith({});
    expect((await cli(folder, "explain")).stdout.trim().split("\n")).toHaveLength(rules.length);
    expect(await cli(folder, "explain kernel-args")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("nearest first, are kernel-arg,"),
    });
    expect((await cli(folder, "explain ../cli")).status).toBe(2);
  });

  test.each(rules)("the page of $name keeps its examples and loses its links", ({ name }) => {
    const page = readFileSync(`docs/rules/${name}.md`, "utf8");
    const [text, markdown] = [pageLines(page, noColors).join("\n"), pageMarkdown(page)];
    expect(text).not.toMatch(/```|^\|---|\.md[#\w-]*\)\]|\]\([\w./-]*\.md/m);
    expect(markdown).not.toMatch(/\]\([\w./-]*\.md/);
    for (const [, code] of page.matchAll(/^```.*\n([^]*?)^```$/gm)) expect(markdown).toContain(code.trimEnd());
    expect(pageIntroduction(page)).toMatch(/[.:]$/);
  });
});

describe("the action's script", () => {
  const script = readFileSync("action.yml", "utf8").split("run: |\n")[1];
  function act(cwd: string, inputs: Record<string, string>) {
    const defaults = { PATHS: "", HOSTS: "", STRICT: "false", ARGS: "", SARIF_FILE: "" };
    const given = Object.entries({ ...defaults, ...inputs }).map(([name, value]) => [`INPUT_${name}`, value]);
    const env = { ...process.env, ...Object.fromEntries(given), GITHUB_ACTION_PATH: process.cwd() };
    // As GitHub runs `shell: bash`.
    return spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], {
      cwd,
      env,
      encoding: "utf8",
    });
  }

  test("fails on a finding, after it has written the SARIF", () => {
    const folder = folderWith(lens);
    expect(act(folder, { SARIF_FILE: "out put.sarif" })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::warning /),
    });
    expect(JSON.parse(readFileSync(`${folder}/out put.sarif`, "utf8")).version).toBe("2.1.0");
  });

  test("hands its inputs on as text", () => {
    const folder = folderWith({ ...lens, "my src/a.cl": "" });
    const inputs = { PATHS: "my src\nkernels\n", HOSTS: "linux-x64", ARGS: "--verbose\n-D A=$(>ran)" };
    expect(act(folder, inputs)).toMatchObject({ status: 0, stdout: expect.stringContaining("Pairs") });
    expect(existsSync(`${folder}/ran`)).toBe(false);
    expect(act(folder, { ...inputs, STRICT: "true" }).status).toBe(1);
    expect(act(folder, { STRICT: "yes" }).status).toBe(2);
  });
});
