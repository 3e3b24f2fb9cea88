import Lean
/-!
Reads compiled modules as data, and has Lean's kernel check each of their declarations again. For each module it
prints a line of JSON: whether `proved` proves `statement`, and the axioms that its declarations rest on.
-/
open Lean

partial def visit (env : Kernel.Environment) (name : Name) : StateM (NameSet × Array String) Unit := do
  unless (← get).1.contains name do
    modify fun (seen, found) => (seen.insert name, found)
    let some info := env.find? name | return
    if info matches .axiomInfo _ then modify fun (seen, found) => (seen, found.push name.toString)
    info.getUsedConstantsAsSet.forM (visit env)

def audit (module : Name) : IO Json := do
  let (data, _) ← readModuleData (← findOLean module)
  let own := Std.HashMap.ofList (data.constNames.zip data.constants).toList
  let env := (← (← importModules data.imports {}).replay own).toKernelEnv
  let (_, _, found) := (data.constNames.forM (visit env)).run ({}, #[])
  let proves := match env.find? (module ++ `proved) with
    | some (.thmInfo it) => it.type.isConstOf (module ++ `statement)
    | _ => false
  return json% {proves: $proves, rests_on: $found}

def main (modules : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  for module in modules do
    let found ← try audit (.mkSimple module) catch error => pure (json% {error: $(toString error)})
    IO.println found.compress
