import Lean

/-! Fails if any declaration under `AuditCp/` rests on more than Lean's three standard axioms.
`check` runs this with an import of every such file put in front. -/

open Lean in
run_cmd do
  let standard := [``propext, ``Classical.choice, ``Quot.sound]
  let env ← getEnv
  let mut theorems := 0
  for file in env.header.moduleNames, contents in env.header.moduleData do
    unless file.getRoot == `AuditCp do continue
    for declared in contents.constants do
      let axioms := (← collectAxioms declared.name).toList
      let extra := axioms.filter (· ∉ standard)
      unless extra.isEmpty do logError m!"{declared.name} rests on {extra}"
      if declared.isTheorem && (← findDocString? env declared.name).isSome then
        IO.println s!"{declared.name}: {axioms}"
        theorems := theorems + 1
  if theorems == 0 then throwError "no theorem was found"
