defaults:
  - builtin

extra:
  stripes:
    _target_: stripes.Stripes
    largest: 8
