import Lemmas.Finite
/-! Distances and partitions that are given entry by entry, and what a few scores refute. -/
namespace Axiomatics
variable {n : Nat} {among : Domain}

def entry (rows : List (List Int)) (i j : Fin n) : Int := (rows.getD i []).getD j 0

/-- The distances `rows / unit`. Whole numbers make the triangle inequality quick to check. -/
def Distance.ofRows (among : Domain) (n : Nat) (unit : Nat) (rows : List (List Int))
    (ok : 0 < unit ∧ (∀ i j : Fin n, entry rows i i = 0 ∧ entry rows i j = entry rows j i ∧ (i ≠ j → 0 < entry rows i j)) ∧
      (among = .metric → ∀ i j k : Fin n, entry rows i k ≤ entry rows i j + entry rows j k) := by decide +kernel) :
    Distance among n Rat :=
  Distance.scaled (1 / unit)
    { of := fun i j => (entry rows i j : Int)
      self := fun i => by rw [(ok.2.1 i i).1]; rfl
      symm := fun i j => by rw [(ok.2.1 i j).2.1]
      pos := fun i j ne => Rat.intCast_pos.2 ((ok.2.1 i j).2.2 ne)
      triangle := fun m i j k => by rw [← Rat.intCast_add]; exact Rat.intCast_le_intCast.2 (ok.2.2 m i j k) }

/-- The partition in which point `i` is with point `table[i]`, the first of its cluster. -/
def Partition.given (n : Nat) (table : List (Fin n))
    (ok : ∀ i : Fin n, table.getD i i ≤ i ∧ table.getD (table.getD i i) (table.getD i i) = table.getD i i := by decide +kernel) :
    Partition n := ⟨fun i => table.getD i i, (ok · |>.1), (ok · |>.2)⟩

deriving instance DecidableEq for Number

namespace Measure
variable {m : Measure among n Rat} {d e : Distance among n Rat} {p q : Partition n} {x y : Rat}

instance : Decidable (m.Scores d p x) := inferInstanceAs (Decidable (_ ∧ _))

theorem not_consistent (before : m.Scores d p x) (after : m.Scores e p y)
    (ok : Transformation d e p ∧ ¬ m.merit x ≤ m.merit y := by decide +kernel) : ¬ m.Consistent :=
  fun h => ok.2 (h d e p x y ok.1 before after)

theorem not_scaleInvariant {c : Rat} (before : m.Scores d p x) (after : m.Scores (d.scaled c) p y)
    (ok : 0 < c ∧ y ≠ x := by decide +kernel) : ¬ m.ScaleInvariant :=
  fun h => ok.2 (h d p ⟨c, ok.1⟩ x y before after)

theorem not_nonNegative (scores : m.Scores d p x) (ok : ¬ 0 ≤ x := by decide +kernel) : ¬ m.NonNegative :=
  fun h => ok (h d p x scores)

theorem not_isomorphismInvariant (names : List (Fin n)) (before : m.Scores d p x) (after : m.Scores e q y)
    (ok : y ≠ x ∧ ∀ i j : Fin n, let u := names.getD i i; let v := names.getD j j
      (u = v → i = j) ∧ e.of u v = d.of i j ∧ (q.Together u v ↔ p.Together i j) := by decide +kernel) :
    ¬ m.IsomorphismInvariant :=
  fun h => ok.1 (h d e p q (fun i => names.getD i i) x y (ok.2 · · |>.1) (ok.2 · · |>.2) before after)

def beats (m : Measure among n Rat) (x : Rat) : Number Rat → Bool
  | .real y => m.merit x < m.merit y
  | _ => false

theorem not_prefers (Rival : Partition n → Partition n → Prop) (scores : m.Scores d p x)
    (ok : (∃ q ∈ Listed.all, Rival q p ∧ ¬ q.Trivial) ∧
      ∀ q ∈ Listed.all, Rival q p → ¬ q.Trivial → m.beats x (m.score d q) = false) : ¬ m.Prefers Rival := by
  intro h
  have ⟨q, y, rival, its, better⟩ := h d p x scores (ok.1.imp fun _ => (·.2))
  simpa [its.2, beats, better] using ok.2 q (Listed.complete q) rival its.1
end Measure
end Axiomatics
