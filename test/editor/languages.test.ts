// The extension wakes for a host file that is all the workspace has, and marks it.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { codeServer, startCodeServer, workspaceOf } from "./code-server";
import { driverOf, patience } from "./driver";

const rust = `#[repr(C)]
struct Lens { focus: f32, samples: u32 }

fn trace(queue: &ocl::ProQue, lens: Lens) {
    queue.kernel_builder("trace").arg(lens).arg(0.5).build().unwrap();
}

const SOURCE: &str = r#"
typedef struct { float focus; uint samples; } Lens;
__kernel void trace(Lens lens, float gain) { }
"#;
`;

const csharp = `using Cloo;
struct Lens { public float focus; public uint samples; }

class Tracer {
    void Trace(ComputeProgram program, Lens lens) {
        var kernel = program.CreateKernel("trace");
        kernel.SetValueArgument(0, lens);
        kernel.SetValueArgument(1, 0.5);
    }

    const string Source = @"
typedef struct { float focus; uint samples; } Lens;
__kernel void trace(Lens lens, float gain) { }";
}
`;

describe.runIf(codeServer)("in a browser, in a host's own language", () => {
  let server: Awaited<ReturnType<typeof startCodeServer>>;

  beforeAll(async () => {
    server = await startCodeServer();
  });
  afterAll(() => server?.stop());

  test.each([
    ["main.rs", rust, "the call sends f64", [2, 9]],
    ["Tracer.cs", csharp, "the call sends double", [2, 9]],
  ])("%s has a squiggle and hovers", async (name, text, message, [line, column]) => {
    const workspace = workspaceOf({ [name]: text });
    const page = await server.open(workspace.folder, { openFile: join(workspace.folder, name) });
    const { squiggles, until, command, goTo, textOf } = driverOf(() => page);
    const hover = ".monaco-hover:not(.hidden)";
    try {
      await squiggles().first().waitFor({ timeout: 180_000 });
      await until(() => squiggles().first().hover({ force: true }), `${hover}:has-text("kernel-arg")`);
      expect((await textOf(hover)).replaceAll("`", "")).toContain(message);
      await goTo(name, line, column);
      await until(() => command("Show or Focus Hover"), `${hover} table:has-text("samples")`);
      await expect.poll(() => textOf(hover), patience).toMatch(/samples.*@4/);
    } finally {
      await page.close();
      workspace.remove();
    }
  });
});
