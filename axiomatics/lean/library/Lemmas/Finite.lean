import Definitions
/-! Points, partitions and numbers of clusters can be listed. -/
namespace Axiomatics
variable {n : Nat} {α β : Type}

theorem Partition.eq_of_first {p q : Partition n} (h : ∀ i, p.first i = q.first i) : p = q := by
  cases p; cases q; congr; exact funext h

class Listed (α : Type) where
  all : List α
  complete : ∀ x, x ∈ all

instance : Listed (Fin n) := ⟨List.finRange n, List.mem_finRange⟩
instance [Listed α] [Listed β] : Listed (α × β) :=
  ⟨Listed.all.flatMap fun x => Listed.all.map (x, ·), fun x => by simp [Listed.complete, Prod.ext_iff]⟩
instance : Listed (Count n) :=
  ⟨(List.finRange n).map fun (i : Fin n) => ⟨i.val + 1, by omega⟩, fun ⟨k, _⟩ =>
    List.mem_map.2 ⟨⟨k - 1, by omega⟩, List.mem_finRange _, by simp; omega⟩⟩

/-- All ways to give each of these points a point that is no later. -/
def tables : List (Fin n) → List (List (Fin n))
  | [] => [[]]
  | i :: rest => ((List.finRange n).filter (· ≤ i)).flatMap fun j => (tables rest).map (j :: ·)

def Partition.ofTable (table : List (Fin n)) : Option (Partition n) :=
  let first (i : Fin n) := table.getD i i
  if h : ∀ i, first i ≤ i ∧ first (first i) = first i then some ⟨first, (h · |>.1), (h · |>.2)⟩ else none

instance : Listed (Partition n) where
  all := (tables (List.finRange n)).filterMap Partition.ofTable
  complete p := by
    have listed (l : List (Fin n)) : l.map p.first ∈ tables l := by
      induction l <;> simp [tables, p.first_le, *]
    have read (i : Fin n) : ((List.finRange n).map p.first).getD i i = p.first i := by simp
    refine List.mem_filterMap.2 ⟨_, listed _, ?_⟩
    simp only [Partition.ofTable, read, p.first_le, p.first_first, and_self, implies_true, dite_true]
end Axiomatics
