// The extensions of the files that C's front end reads.

export const cExtensions = {
  device: ["cl", "clh", "ocl", "opencl", "clcpp"],
  header: ["h", "hh", "hpp", "hxx", "h++", "inl", "inc", "ipp", "tpp", "tcc", "txx"],
  c: ["c"],
  "c++": ["cc", "cpp", "cxx", "c++"],
} as const;
