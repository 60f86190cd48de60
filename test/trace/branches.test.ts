import { describe, test } from "vitest";
import { expectTraced, inFunction } from "./traced";

const both = { narrow: "checked", wide: "checked" };

describe("a kernel that is chosen at run time", () => {
  test("is bound by the branch on the same condition", () =>
    expectTraced(
      inFunction(`cl_kernel k = MAKE(x > 3 ? "wide" : "narrow");
        SET(k, 0, i);
        if (x > 3) SET(k, 1, l); else SET(k, 1, i);
        RUN(k);`),
      both,
    ));

  test("is reported where the branches are crossed", () =>
    expectTraced(
      inFunction(`int fast = x && y;
        cl_kernel k = fast ? MAKE("wide") : MAKE("narrow");
        SET(k, 0, i);
        if (!fast) SET(k, 1, l); // ! kernel-arg
        else SET(k, 1, i); // ! kernel-arg
      `),
      both,
    ));

  test("is reported where one binding serves both and fits one", () =>
    expectTraced(
      inFunction(`cl_kernel k = x ? MAKE("wide") : MAKE("narrow");
        SET(k, 0, i);
        SET(k, 1, i); // ! kernel-arg
      `),
      both,
    ));

  test("is not judged under a condition that may go with the choice", () =>
    expectTraced(
      inFunction(`cl_kernel k = x ? MAKE("wide") : MAKE("narrow");
        SET(k, 0, i);
        if (y) { SET(k, 1, l); return; }
        SET(k, 1, i);`),
      {},
    ));

  test("goes with the same case of a second switch", () =>
    expectTraced(
      inFunction(`cl_kernel k = 0;
        switch (x) { case 1: k = MAKE("narrow"); break; case 2: case 3: k = MAKE("wide"); break; default: k = MAKE("triple"); }
        SET(k, 0, i);
        switch (x) {
          case 1: SET(k, 1, i); break;
          case 2: case 3: SET(k, 1, l); break;
          default: SET(k, 1, i); SET(k, 2, l); // ! kernel-arg
        }`),
      { ...both, triple: "checked" },
    ));

  test("is told apart by comparing the handles", () =>
    expectTraced(
      inFunction(`cl_kernel a = MAKE("wide"), b = MAKE("narrow"), k = x ? a : b;
        SET(k, 0, i);
        if (k == a) SET(k, 1, l); else SET(k, 1, i);`),
      both,
    ));
});

describe("a counted index", () => {
  test("goes on where a failed call returns early", () =>
    expectTraced(
      inFunction(
        `cl_kernel k = MAKE("wide"); next = 0;
        add(k, sizeof i, &i);
        add(k, sizeof i, &i); // ! kernel-arg
        `,
        "static cl_uint next;\nstatic int add(cl_kernel k, size_t size, void *p) { cl_uint e = clSetKernelArg(k, next++, size, p); if (e) { next = 99; return e; } return 0; }",
      ),
      { wide: "checked" },
    ));

  test("follows the branch that also chose the kernel", () =>
    expectTraced(
      inFunction(`cl_kernel k = MAKE(x ? "triple" : "narrow"); int n = 0;
        SET(k, n++, i);
        if (x) SET(k, n++, i);
        SET(k, n++, i);
        RUN(k);`),
      { narrow: "checked", triple: "checked" },
    ));

  test("is unrolled in a loop with known bounds", () =>
    expectTraced(
      inFunction(`cl_kernel k = MAKE("wide");
        for (int n = 0; n < 2; n++) SET(k, n, i); // ! kernel-arg
      `),
      { wide: "checked" },
    ));

  test("is unknown after a loop of unknown length, and proves no absence", () =>
    expectTraced(
      inFunction(`cl_kernel k = MAKE("triple"); int n = 0;
        SET(k, n++, i);
        while (x--) SET(k, n++, i);
        SET(k, n, l);
        RUN(k);`),
      { triple: "partly" },
    ));

  test("is what a function that was not followed at first left in it", () =>
    expectTraced(
      inFunction(
        `cl_kernel k = MAKE("wide"); int n = 0;
        SET(k, n, i);
        advance(&n);
        SET(k, n, l);`,
        "static void advance(int *n) { ++*n; }",
      ),
      { wide: "checked" },
    ));

  test("is forgotten when code outside the workspace may change it", () =>
    expectTraced(
      inFunction(`cl_kernel k = MAKE("wide"); int n = 0;
        SET(k, n, i);
        advance(&n);
        SET(k, n, l);`),
      { wide: "partly" },
    ));
});

test("the code for a failed call is still checked", () =>
  expectTraced(
    inFunction(`cl_int error; cl_kernel k = clCreateKernel(0, "narrow", &error);
      if (error != CL_SUCCESS) {
        k = MAKE("wide"); SET(k, 0, i);
        SET(k, 1, i); // ! kernel-arg
        return;
      }
      SET(k, 0, i); SET(k, 1, i);`),
    both,
  ));

test("a kernel that is handed to code outside the workspace may be bound there", () =>
  expectTraced(inFunction(`cl_kernel k = MAKE("narrow"); SET(k, 0, i); finish(k); RUN(k);`), { narrow: "partly" }));
