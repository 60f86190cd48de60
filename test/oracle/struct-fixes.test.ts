// clang compiles what the struct fixes write, and lays both twins out alike on every chosen host.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { defaultHosts, type HostTarget } from "../../server/src/model/targets";
import { randomTwins, type RandomTwins } from "../fixes/random-twins";
import { scenarios } from "../fixes/scenarios";
import { evaluate } from "../support/clang";
import { edited, type Files, fixed, loudRules, offered } from "../support/fixes";

/** The words of the struct's body that the other side's body has too, and that are no types. */
function commonMembers(device: string, host: string) {
  const declared = (text: string) => {
    const body = /struct S \{([^]*?)\};|\{([^{}]*)\} S;/.exec(text)?.slice(1).join("") ?? "";
    return [...body.replace(/\/\/.*/g, "").matchAll(/(\w+)(?:\[\w+\])*[,;]/g)].map((match) => match[1]);
  };
  return declared(device).filter((name) => declared(host).includes(name) && !name.startsWith("pad"));
}

const figures = (type: string, members: string[]) => [
  `sizeof(${type})`,
  ...members.map((member) => `__builtin_offsetof(${type}, ${member})`),
];

// Boost.Compute writes its device struct at run time, so clang has no kernel to read there.
describe.each(scenarios.filter(({ files }) => "k.cl" in files))(
  "$title",
  ({ name, files, hosts, rule, title, needsLibraries }) => {
    test(name, async () => {
      const after = (await fixed(files, title, hosts, rule)).files;
      const root = ["main.c", "main.cpp", "s.h"].find((path) => path in after) ?? "";
      const onHost = { files: after, root, systemHeaders: needsLibraries };
      const questions = figures(
        "S",
        commonMembers(after["s.h"] && after["main.c"] ? after["s.h"] : after["k.cl"], after["s.h"] ?? after[root]),
      );
      const expected = evaluate({ files: after, root: "k.cl", target: "opencl64" }, questions);
      for (const target of needsLibraries
        ? (["linux-x64"] as const)
        : (hosts ?? (["linux-x64", "windows-x64"] as const))) {
        expect(evaluate({ ...onHost, target }, questions)).toEqual(expected);
      }
      if (root === "s.h")
        expect(evaluate({ ...onHost, target: "windows-x64", language: "c++" }, questions)).toEqual(expected);
    });
  },
);

interface Result extends RandomTwins {
  readonly title: string;
}

/** Applies each offered fix, and then the first one offered until nothing is left. */
async function resultsOf(twins: RandomTwins): Promise<Result[]> {
  const results: Result[] = [];
  for (const { title, edits } of (await offered(twins.files, twins.hosts)).fixes) {
    let files: Files = edited(twins.files, edits);
    for (let round = 0; round < 4 && (await loudRules(files, twins.hosts)).length > 0; round++) {
      files = edited(files, (await offered(files, twins.hosts)).fixes[0]?.edits ?? []);
    }
    expect(await loudRules(files, twins.hosts), `${title}\n${Object.values(files).join("")}`).toEqual([]);
    results.push({ ...twins, files, title });
  }
  return results;
}

/** One run of clang answers for many results, each with its names numbered. */
function ask(
  results: Result[],
  path: string,
  target: HostTarget | "opencl64",
  questionsOf: (result: Result) => string[],
) {
  const numbered = (text: string, index: number) =>
    text.replace(/\b(?:Inner|Outer|Triple|sample|copy)\b/g, `$&_${index}`);
  const text = results.map((result, index) => numbered(result.files[path], index)).join("\n");
  const questions = results.map((result, index) => questionsOf(result).map((question) => numbered(question, index)));
  const answers = evaluate({ files: { [path]: text }, root: path, target }, questions.flat());
  return questions.map((own) => answers.splice(0, own.length));
}

test("each fix of random twins converges, and leaves equal layouts and the same initial values", async () => {
  const samples = fc.sample(randomTwins, {
    seed: Number(process.env.SEED ?? 6),
    numRuns: Number(process.env.RUNS ?? 120),
  });
  const results: Result[] = [];
  for (const twins of samples) {
    const own = await resultsOf(twins);
    const isCurable = own.length > 0 || (await loudRules(twins.files, twins.hosts)).length === 0;
    expect.soft(isCurable, Object.values(twins.files).join("")).toBe(true);
    results.push(...own);
  }
  expect(
    new Set(
      results.map(({ title }) =>
        title
          .split(" ")
          .slice(0, 3)
          .join(" ")
          .replace(/^Promote.*/, ""),
      ),
    ).size,
  ).toBe(7);

  const layout = ({ members, innerMembers }: Result) => [
    ...figures("Outer", members),
    ...(innerMembers.length > 0 ? figures("Inner", innerMembers) : []),
  ];
  const values = (result: Result) => Object.keys(result.values).map((member) => `sample.${member}`);
  const expected = ask(results, "copy.cl", "opencl64", layout);
  for (const hostFile of ["main.c", "main.cpp"]) {
    for (const target of [...defaultHosts, "linux-x86", "windows-x64-mingw"] as const) {
      const chosen = results.filter((result) => result.hostFile === hostFile && result.hosts.includes(target));
      ask(chosen, hostFile, target, (result) => [...layout(result), ...values(result)]).forEach((answers, index) => {
        const result = chosen[index];
        const wanted = [...expected[results.indexOf(result)], ...Object.values(result.values)];
        expect.soft(answers, `${result.title} on ${target}\n${Object.values(result.files).join("")}`).toEqual(wanted);
      });
    }
  }
});
