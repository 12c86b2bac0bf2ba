version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, nolintlint, copyloopvar, intrange]
  settings:
    staticcheck:
      # Kernels dot-import ascendc and keep Ascend C's spelling (MTE2_V), so that they port line by line.
      checks: [all, -ST1003]
      dot-import-whitelist: [github.com/aicoresim/aicoresim/ascendc]
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
