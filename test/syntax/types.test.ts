import { beforeAll, describe, expect, test } from "vitest";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { deviceExpressions, deviceProgram } from "./device-expressions";
import { typeOf } from "./support";

beforeAll(startTreeSitter);

describe("in OpenCL C", () => {
  test.each(deviceExpressions)("%s is %s", (expression, type) => {
    expect(typeOf(deviceProgram, expression, "opencl")).toBe(type);
  });

  test.each(["nowhere", "nowhere(f)", "f + nowhere", "nowhere < f", "sqrt(i)", "min(i, f)", "ray.nothing", "1LL"])(
    "%s has no type",
    (expression) => expect(typeOf(deviceProgram, expression, "opencl")).toBe("?"),
  );

  test("a name means its innermost declaration", () => {
    const program = "typedef int t; float x; void f() { int x; { char x; } { typedef short t; t y; long x; @; } }";
    expect(["x", "y"].map((name) => typeOf(program, name, "opencl"))).toEqual(["long", "t"]);
    expect(typeOf("float x; void f() { for (int x = 0;;) {} @; }", "x", "opencl")).toBe("float");
  });

  test("a declaration that cannot be read still hides the outer name", () => {
    expect(typeOf("float x; void f() { Missing x; @; }", "x", "opencl")).toBe("?");
  });
});

describe("on a C++ host", () => {
  const program = `
    namespace geo { struct Point { float x; double norm() const; }; }
    struct Base { long id; };
    struct Mesh : Base {
      std::vector<geo::Point> points;
      std::unique_ptr<float[]> weights;
      std::shared_ptr<geo::Point> origin;
      void draw(const std::array<cl_float4, 2> &colours, Mesh *other);
    };
    void Mesh::draw(const std::array<cl_float4, 2> &colours, Mesh *other) {
      auto count = points.size();
      auto &first = points[0];
      const auto *raw = points.data();
      std::vector<std::vector<int>> rows(3);
      auto made = std::make_unique<geo::Point>();
      for (const auto &point : points) { auto twice = [&](short n) { @; }; }
    }`;
  test.each([
    ["count", "size_t"],
    ["first", "Point"],
    ["raw", "Point *"],
    ["point.x", "float"],
    ["n", "short"],
    ["this", "Mesh *"],
    ["this->points.back().x", "float"],
    ["id", "long"],
    ["other->id", "long"],
    ["weights[1]", "float"],
    ["weights.get()", "float *"],
    ["origin->norm()", "double"],
    ["made->x", "float"],
    ["colours[1].s[2]", "float"],
    ["&rows[0][1]", "int *"],
    ["count * sizeof(cl_float4)", "size_t"],
    ["static_cast<cl_uint>(count)", "cl_uint"],
    ["1 + unsigned(count)", "unsigned int"],
    ["new geo::Point[count]", "Point *"],
    ["new float(1)", "float *"],
    ["geo::Point{1}", "Point"],
    ["cl::Buffer(context, 0, 4)", "cl::Buffer"],
    ["id < n && n > (id)", "bool"],
    ["'a'", "char"],
    ["other->unknown()", "?"],
  ])("%s is %s", (expression, type) => expect(typeOf(program, expression, "c++")).toBe(type));
});
