import { expect, test } from "vitest";
import { isSafe } from "../../server/src/model/finding";
import { kernel } from "../memory/support";
import { edited, loudRules, offered, refactoringsAt } from "../support/fixes";
import { openWorkspace } from "../support/workspace";
import { generatedFrom, structFixes } from "./fix-cases";
import { inOcl, inOpenCl3 } from "./support";

async function firstFix(files: Record<string, string>) {
  const [fix] = (await offered(files)).fixes;
  const after = edited(files, fix.edits);
  return { isSafe: isSafe(fix), after, text: after["src/main.rs"] };
}

test.each(structFixes)("a struct's fix for $name", async ({ files, isSafe, after }) => {
  const fixed = await firstFix(files);
  expect(fixed.text).toContain(after);
  expect(fixed.isSafe).toBe(isSafe);
  expect(await loudRules(fixed.after)).toEqual([]);
});

const chain = (...args: string[]) =>
  inOcl(`pq.kernel_builder("step")${args.map((one) => `\n    .${one}`).join("")}\n    .build()?;`);

test.each([
  ["float x", chain("arg(0.5)"), "arg(0.5f32)"],
  ["ulong x", chain("arg(n as u32)"), "arg(n as u64)"],
  ["uint x", chain("arg(n + 1)"), "arg((n + 1) as u32)"],
  ["uint x", inOpenCl3("k.set_arg(0, &n)?;"), "&(n as u32)"],
  ["uint x", inOpenCl3("let r = &n; k.set_arg(0, r)?;"), "&(*r as u32)"],
  [
    "int a, __local float *b, float c",
    chain("arg(1)", "arg(2f32)"),
    ".arg(1)\n    .arg_local::<u8>(TODO_b_bytes)\n    .arg(2f32)",
  ],
  ["int a, float c", chain("arg(1)", "arg(1u64)", "arg(2f32)"), ".arg(1)\n    .arg(2f32)\n"],
  ["float c, long a", chain('arg_named("a", 1i64)', "arg(2f32)"), '.arg(2f32)\n    .arg_named("a", 1i64)'],
  [
    "int a, ulong b, float c",
    inOpenCl3("k.set_arg(0, &1)?;\nk.set_arg(1, &2f32)?;\nq.enqueue_task(k.get(), &[])?;"),
    "k.set_arg(1, &(TODO_b as u64))?;\nk.set_arg(2, &2f32)?;",
  ],
  [
    "__global float *p",
    inOpenCl3(
      "let mut v = vec![0f32; n]; let b = Buffer::<f32>::create(ctx, CL_MEM_COPY_HOST_PTR, n, &mut v as *mut _ as *mut c_void)?;",
    ),
    "n, v.as_mut_ptr() as *mut _)",
  ],
])("a call's fix for `%s` (%#)", async (parameters, host, after) => {
  expect((await firstFix({ ...kernel(parameters, ""), ...host })).text).toContain(after);
});

test("a generated twin agrees with the kernel's struct, and takes assertions once", async () => {
  const twin = (await refactoringsAt(generatedFrom, "k.cl", "S;")).find(({ title }) => title.includes("in Rust"));
  const files = { ...generatedFrom, "s_host.rs": twin!.withNewFile!.text };
  expect(
    (await openWorkspace(files)).pairs().map(({ host, differsOn, unknownOn }) => [host, differsOn, unknownOn]),
  ).toContainEqual(["s_host.rs S", [], []]);
  const assertionsIn = async (texts) =>
    (await refactoringsAt(texts, "s_host.rs", "S {")).find(({ title }) => title.includes("assertions"));
  const after = edited(files, (await assertionsIn(files))!.edits);
  expect(after["s_host.rs"]).toContain(
    '}\nconst _: () = assert!(std::mem::size_of::<S>() == 128, "S must be 128 bytes");',
  );
  expect(after["s_host.rs"]).toContain("offset_of!(S, wide) == 64");
  expect(await assertionsIn(after)).toBeUndefined();
});
