import { expect, it } from "vitest";
import { Files } from "../../server/src/index/files";
import { Memo } from "../../server/src/base/memo";
import { sourceNames } from "../../server/src/engine";
import { memoryFiles } from "../support/memory-files";

it("a file that is opened outside the workspace while that is being listed keeps its neighbours", async () => {
  let finish = () => {};
  const slow = new Promise<string[]>((resolve) => (finish = () => resolve(["/big/a.cl"])));
  const list = async (folder: string) => {
    return { files: folder === "/big" ? await slow : ["/loose/k.cl", "/loose/k.h"], links: [], gaps: [] };
  };
  const files = new Files(
    new Memo(),
    {
      ...memoryFiles(
        () => [],
        () => "",
      ),
      list,
    },
    sourceNames,
  );
  const listing = files.setFolders(["/big"]);
  await files.setOpenText("/loose/k.cl", "");
  finish();
  await listing;
  expect(files.listed.get()).toEqual(["/big/a.cl", "/loose/k.cl", "/loose/k.h"]);
});
