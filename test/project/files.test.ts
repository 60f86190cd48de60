import { expect, it } from "vitest";
import { Files } from "../../server/src/index/files";
import { Memo } from "../../server/src/base/memo";

it("a file that is opened outside the workspace while that is being listed keeps its neighbours", async () => {
  let finish = () => {};
  const slow = new Promise<string[]>((resolve) => (finish = () => resolve(["/big/a.cl"])));
  const list = (folder: string) => (folder === "/big" ? slow : Promise.resolve(["/loose/k.cl", "/loose/k.h"]));
  const files = new Files(new Memo(), { read: () => "", list });
  const listing = files.setFolders(["/big"]);
  await files.setOpenText("/loose/k.cl", "");
  finish();
  await listing;
  expect(files.listed.get()).toEqual(["/big/a.cl", "/loose/k.cl", "/loose/k.h"]);
});
