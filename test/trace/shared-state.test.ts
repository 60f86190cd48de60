// Functions that are traced apart, and meet only in globals and members.
import { test } from "vitest";
import { expectTraced } from "./traced";

const both = { narrow: "checked", wide: "checked" };
const pass = `struct Pass {
  cl_kernel kernel; cl_uint next = 0;
  explicit Pass(const char *name) : kernel(MAKE(name)) {}
  template <class T> void add(T value) { SET(kernel, next++, value); }
  void run() { RUN(kernel); next = 0; }
};`;

test("two members of one wrapper class keep their own kernels", () =>
  expectTraced(
    {
      "main.cpp": `${pass}
      struct App {
        Pass first, second;
        App() : first("narrow"), second("wide") {}
        void draw(int n) {
          first.add(n); first.add(n); first.run();
          second.add(n);
          second.add(n); // ! kernel-arg
          second.run();
        }
      };`,
    },
    both,
  ));

test("a kernel reaches a member through a setter and a copy", () =>
  expectTraced(
    {
      "main.cpp": `struct Worker {
        cl_kernel job;
        void give(cl_kernel k) { job = k; }
        void work(int n) { SET(job, 0, n);
          SET(job, 1, n); // ! kernel-arg
        }
      };
      struct Owner { cl_kernel made; void open() { made = MAKE("wide"); } void hire(Worker &w) { w.give(made); } };`,
    },
    { wide: "checked" },
  ));

test("each subclass binds the kernel that it names", () =>
  expectTraced(
    {
      "main.cpp": `struct Stage {
        cl_kernel kernel;
        virtual const char *name() = 0;
        void open() { kernel = MAKE(name()); }
      };
      struct Narrow : Stage { const char *name() override { return "narrow"; } void bind(int n) { SET(kernel, 0, n); SET(kernel, 1, n); } };
      struct Wide : Stage {
        const char *name() override { return "wide"; }
        void bind(int n) { SET(kernel, 0, n);
          SET(kernel, 1, n); // ! kernel-arg
        }
      };`,
    },
    both,
  ));

test("a member that holds one kernel and then another is told apart by the callers", () =>
  expectTraced(
    {
      "main.cpp": `struct App {
        cl_kernel current; int n; cl_long big;
        void bindNarrow() { SET(current, 0, n); SET(current, 1, n); }
        void bindWide() { SET(current, 0, n); SET(current, 1, big); }
        void all() { current = MAKE("narrow"); bindNarrow(); current = MAKE("wide"); bindWide(); }
      };`,
    },
    both,
  ));

test("kernels that swap places are each of them", () =>
  expectTraced(
    {
      "main.c": `static cl_kernel front, back;
      void open(void) { front = MAKE("narrow"); back = MAKE("triple"); }
      void flip(void) { cl_kernel old = front; front = back; back = old; }
      void draw(float f, int n) {
        SET(front, 0, f); // ! kernel-arg
        SET(front, 1, n);
      }`,
    },
    { narrow: "checked" },
  ));

test("an argument that one function binds counts for another's launch", () =>
  expectTraced(
    {
      "main.c": `static cl_kernel k; static int isReady;
      void prepare(int n) { if (!isReady) { k = MAKE("triple"); SET(k, 0, n); isReady = 1; } }
      void draw(int n) { SET(k, 1, n);
        RUN(k); // ! unset-kernel-arg
      }`,
    },
    { triple: "checked" },
  ));

test("a table of addresses that one function fills is bound by another", () =>
  expectTraced(
    {
      "main.c": `struct Device { cl_kernel kernel; void *args[2]; int a, b; };
      void open(struct Device *d) { d->kernel = MAKE("wide"); d->args[0] = &d->a; d->args[1] = &d->b; }
      void draw(struct Device *d) {
        for (int i = 0; i < 2; i++) clSetKernelArg(d->kernel, i, sizeof(int), d->args[i]); // ! kernel-arg
      }`,
    },
    { wide: "checked" },
  ));

test("a wrapper that nothing calls hides no absence", () =>
  expectTraced(
    {
      "main.c": `void unused(cl_kernel k, cl_uint i, int n) { SET(k, i, n); }
      static cl_kernel k;
      void draw(int n) { k = MAKE("narrow"); SET(k, 0, n);
        RUN(k); // ! unset-kernel-arg
      }`,
    },
    { narrow: "checked" },
  ));
