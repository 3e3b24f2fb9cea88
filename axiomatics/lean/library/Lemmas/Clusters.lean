import Definitions
/-! The numbering of points and clusters. -/
namespace Axiomatics
variable {n : Nat} {α β : Type}

theorem mem_upto {i m : Int} : i ∈ upto m ↔ 0 ≤ i ∧ i < m := by
  simp only [upto, List.mem_map, List.mem_range, Int.ofNat_eq_natCast]
  exact ⟨fun ⟨_, _, _⟩ => by omega, fun _ => ⟨i.toNat, by omega, by omega⟩⟩
theorem count_nonneg (l : List α) : 0 ≤ count l := Int.natCast_nonneg _
theorem count_pos (m : Int) (c : Int → Prop) [DecidablePred c] (f : Int → α) (i : Int) :
    0 ≤ i ∧ i < m ∧ c i → 0 < count ((upto m).flatMap fun j => if c j then [f j] else []) := fun ⟨a, b, h⟩ =>
  Int.natCast_pos.2 (List.length_pos_of_mem (a := f i) (List.mem_flatMap.2 ⟨i, mem_upto.2 ⟨a, b⟩, by simp [h]⟩))
theorem point?_val (i : Fin n) : point? n i.val = some i := by simp [point?]

namespace Partition
variable (p : Partition n)

theorem first_mem (i : Fin n) : p.first i ∈ p.firsts := by simp [firsts, p.first_first]
theorem firsts_nodup : p.firsts.Nodup := (List.nodup_finRange n).filter _

theorem label_eq {i j : Int} {u v : Fin n} (hi : point? n i = some u) (hj : point? n j = some v) :
    p.label i = p.label j ↔ p.Together u v := by
  simp only [label, hi, hj, Int.natCast_inj]
  refine ⟨fun h => ?_, fun h => by rw [h]⟩
  have found (w : Fin n) := List.getElem_idxOf (List.idxOf_lt_length_of_mem (p.first_mem w))
  exact (found u).symm.trans (by simpa only [h] using found v)

theorem size_bounds (h : ¬ p.Trivial) : 1 ≤ p.size ∧ p.size ≤ n := by
  have some : 0 < n := Nat.pos_of_ne_zero fun e => h (.inl fun i => absurd i.isLt (by omega))
  have := List.length_pos_of_mem (p.first_mem ⟨0, some⟩)
  have : p.firsts.length ≤ (List.finRange n).length := List.length_filter_le _ _
  simp only [size, List.length_finRange] at *; omega

theorem label_bounds (h : ¬ p.Trivial) (i : Int) : 0 ≤ p.label i ∧ p.label i < p.size := by
  have := p.size_bounds h
  unfold label; split
  next u _ => have := List.idxOf_lt_length_of_mem (p.first_mem u); simp only [size]; omega
  omega

/-- The first point of cluster `c`. -/
def member (c : Int) : Int := match p.firsts[c.toNat]? with | some i => i.val | none => 0

theorem member_is (c : Int) : 0 ≤ c ∧ c < p.size → 0 ≤ p.member c ∧ p.member c < n ∧ p.label (p.member c) = c := by
  intro h
  have inside : c.toNat < p.firsts.length := by simp only [size] at h; omega
  have own : p.first p.firsts[c.toNat] = p.firsts[c.toNat] := of_decide_eq_true (List.mem_filter.1 (List.getElem_mem inside)).2
  simp only [member, List.getElem?_eq_getElem inside, label, point?_val, own, p.firsts_nodup.idxOf_getElem]
  omega

theorem label_pick {g : List Int} (h : g ∈ p.choices) (c : Int) : 0 ≤ c ∧ c < p.size → p.label (item 0 g c) = c := by
  intro inside
  have labels : g.map p.label = upto p.size := by
    unfold choices at h; generalize upto p.size = clusters at h ⊢
    induction clusters generalizing g with
    | nil => simpa using h
    | cons c _ rest =>
      simp only [List.foldr_cons, List.mem_flatMap, List.mem_filter, List.mem_map, decide_eq_true_eq] at h
      obtain ⟨i, ⟨_, own⟩, others, listed, rfl⟩ := h
      rw [List.map_cons, own, rest listed]
  have at_c := congrArg (·[c.toNat]?) labels
  simp only [upto, List.getElem?_map, List.getElem?_range (show c.toNat < p.size.toNat by omega)] at at_c
  simp only [item, place, if_neg (show ¬ c < 0 by omega), List.getD_eq_getElem?_getD]
  cases found : g[c.toNat]? <;> simp [found] at at_c ⊢; omega
end Partition
end Axiomatics
