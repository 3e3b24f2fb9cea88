import Lemmas.Finite
/-! The rules and principles of the proof kernel, and the facts that its steps may use. -/
namespace Axiomatics
open Lean.Grind
variable {K : Type} [OrderedField K] {n : Nat} {among : Domain} {α : Type}

/-! ## Facts for steps -/

theorem Distance.facts (d : Distance among n K) (i j : Fin n) :
    d.of i j = d.of j i ∧ (i = j → d.of i j = 0) ∧ (¬ i = j → 0 < d.of i j) :=
  ⟨d.symm i j, fun h => h ▸ d.self i, d.pos i j⟩
theorem Distance.scaled_of (c : K) (d : Distance among n K) (i j : Fin n) : 0 < c → (d.scaled c).of i j = c * d.of i j :=
  fun h => by simp only [scaled, h, dite_true]
theorem Distance.same {d e : Distance among n K} (h : ∀ i j, d.of i j = e.of i j) : d = e := by
  cases d; cases e; congr; funext i j; exact h i j
theorem Partition.first_le_of_refines {p q : Partition n} (h : p.Refines q) (i) : q.first i ≤ p.first i :=
  h _ _ (p.first_first i) ▸ q.first_le _
theorem Partition.same {p q : Partition n}
    (h : ∀ i j, (p.Together i j → q.Together i j) ∧ (q.Together i j → p.Together i j)) : p = q :=
  eq_of_first fun i => Fin.le_antisymm (first_le_of_refines (h · · |>.2) i) (first_le_of_refines (h · · |>.1) i)
theorem either_cases {K : Type} {c : Prop} {a b : K} : (c → either c a b = a) ∧ (¬ c → either c a b = b) := ⟨(if_pos ·), (if_neg ·)⟩
theorem Measure.merit_is {m : Measure among n K} {x : K} :
    (m.better = .higher → m.merit x = x) ∧ (¬ m.better = .higher → m.merit x = 0 - x) := by
  unfold merit; cases m.better <;> simp; grind only
theorem div_times {a b : K} : ¬ b = 0 → a / b * b = a := Field.div_mul_cancel
theorem times_order {c a b : K} : (0 ≤ c → a ≤ b → c * a ≤ c * b) ∧ (0 < c → a < b → c * a < c * b) ∧
    (c ≤ 0 → a ≤ b → c * b ≤ c * a) ∧ (c < 0 → a < b → c * b < c * a) :=
  ⟨fun h k => OrderedRing.mul_le_mul_of_nonneg_left k h, fun h k => OrderedRing.mul_lt_mul_of_pos_left k h,
    fun h k => OrderedRing.mul_le_mul_of_nonpos_left k h, fun h k => OrderedRing.mul_lt_mul_of_neg_left k h⟩
theorem ofInt_le {a b : Int} (h : a ≤ b) : (ofInt a : K) ≤ ofInt b := by
  have := OrderedRing.nonneg_intCast_of_nonneg (R := K) (b - a) (by omega)
  rw [Ring.intCast_sub] at this; unfold ofInt; grind only
theorem ofInt_succ (a : Int) : (ofInt (a + 1) : K) = ofInt a + 1 := (Ring.intCast_add a 1).trans (congrArg _ Ring.intCast_one)
theorem ofInt_lt {a b : Int} (h : a < b) : (ofInt a : K) + 1 ≤ ofInt b := ofInt_succ (K := K) a ▸ ofInt_le h
theorem ofInt_inj {a b : Int} (h : (ofInt a : K) = ofInt b) : a = b := by
  have := @ofInt_lt K _ a b; have := @ofInt_lt K _ b a; grind only
theorem ofInt_unit : (ofInt 1 : K) = 1 := Ring.intCast_one
theorem Count.one_le (k : Count n) : (1 : K) ≤ ofInt k.val := ofInt_unit (K := K) ▸ ofInt_le (by have := k.bounds; omega)
theorem Partition.one_le (i : Fin n) (p : Partition n) : (1 : K) ≤ ofInt p.size := by
  have := List.length_pos_of_mem (show p.first i ∈ p.firsts by simp [firsts, p.first_first])
  exact ofInt_unit (K := K) ▸ ofInt_le (by unfold size; omega)

/-! ## Definitions -/

theorem metric_exists (g : Fin n → Fin n → K) (h : ∀ i j, ¬ i = j → 0 < g i j ∧ g i j = g j i)
    (triangle : among = .metric → ∀ i j k, ¬ i = j ∧ ¬ j = k ∧ ¬ i = k → g i k ≤ g i j + g j k) :
    ∃ d : Distance among n K, ∀ i j, ¬ i = j → d.of i j = g i j := by
  refine ⟨⟨fun i j => if i = j then 0 else g i j, fun _ => if_pos rfl, fun i j => ?_, fun i j ne => ?_,
    fun m i j k => ?_⟩, fun i j ne => if_neg ne⟩
  · have := h i j; clear h triangle; grind only
  · rw [if_neg ne]; exact (h i j ne).1
  · have := triangle m i j k; have := h i j; have := h j k; clear h triangle; grind only
theorem distance_exists (g : Fin n → Fin n → K) (h : ∀ i j, ¬ i = j → 0 < g i j ∧ g i j = g j i) :
    ∃ d : Distance .positive n K, ∀ i j, ¬ i = j → d.of i j = g i j := metric_exists g h nofun

structure Ranking (le : α → α → Prop) : Prop where
  total : ∀ x y, le x y ∨ le y x
  trans : ∀ x y z, le x y → le y z → le x z
theorem Ranking.by (key : α → K) : Ranking fun x y => key x ≤ key y := ⟨by grind only, by grind only⟩
theorem Ranking.before (key : α → K) {le : α → α → Prop} (h : Ranking le) :
    Ranking fun x y => key x < key y ∨ (key x = key y ∧ le x y) :=
  ⟨fun x y => by have := h.total x y; grind only, fun x y z => by have := h.trans x y z; grind only⟩

theorem least_exists [Listed α] (member : α → Prop) {le} (h : Ranking le) (x : α) (mx : member x) :
    ∃ x, member x ∧ ∀ y, member y → le x y := by
  suffices ∀ l : List α, ∃ x, member x ∧ ∀ y ∈ l, member y → le x y from
    (this Listed.all).imp fun _ k => ⟨k.1, fun y => k.2 y (Listed.complete y)⟩
  intro l
  induction l with
  | nil => exact ⟨x, mx, nofun⟩
  | cons z _ rest =>
    have ⟨w, mw, first⟩ := rest
    by_cases beats : member z ∧ le z w
    · exact ⟨z, beats.1, List.forall_mem_cons.2
        ⟨fun _ => (h.total z z).elim id id, fun y listed my => h.trans _ _ _ beats.2 (first y listed my)⟩⟩
    · exact ⟨w, mw, List.forall_mem_cons.2 ⟨fun mz => (h.total w z).resolve_right (beats ⟨mz, ·⟩), first⟩⟩

theorem partition_exists (r : Fin n → Fin n → Prop)
    (h : (∀ i, r i i) ∧ (∀ i j, r i j → r j i) ∧ ∀ i j k, r i j ∧ r j k → r i k) :
    ∃ p : Partition n, ∀ i j, ¬ i = j → (p.Together i j → r i j) ∧ (r i j → p.Together i j) := by
  have ⟨first, is⟩ := Classical.axiomOfChoice fun i =>
    least_exists (r i) (le := (· ≤ ·)) ⟨Fin.le_total, fun _ _ _ => Fin.le_trans⟩ i (h.1 i)
  have no_later {i j} (k : r i j) : first i ≤ first j := (is i).2 _ (h.2.2 _ _ _ ⟨k, (is j).1⟩)
  have same {i j} (k : r i j) : first i = first j := Fin.le_antisymm (no_later k) (no_later (h.2.1 _ _ k))
  exact ⟨⟨first, fun i => (is i).2 i (h.1 i), fun i => (same (is i).1).symm⟩, fun i j _ =>
    ⟨fun (e : first i = first j) => h.2.2 _ _ _ ⟨(is i).1, h.2.1 _ _ (e ▸ (is j).1)⟩, same⟩⟩

theorem measure_exists (better : Better) {fits : Distance among n K → Partition n → K → Prop}
    (h : ∀ d p, ¬ p.Trivial → ∃ x, fits d p x) : ∃ m : Measure among n K, m.better = better ∧
    ∀ d p, ¬ p.Trivial → m.Defined d p ∧ fits d p (m.value d p) :=
  ⟨⟨better, fun d p => if k : p.Trivial then .nan else .real (h d p k).choose⟩, rfl, fun d p k => by
    simpa only [Measure.Defined, Measure.Scores, Measure.value, k, dite_false, not_false_eq_true, true_and] using (h d p k).choose_spec⟩

instance : Nonempty (Measure among n K) := ⟨.higher, fun _ _ => .nan⟩
instance : Nonempty K := ⟨0⟩
instance : Nonempty (Positive K) := ⟨1, OrderedRing.zero_lt_one⟩
instance : Nonempty (Partition n) := ⟨id, Fin.le_refl, fun _ => rfl⟩
instance : Nonempty (Distance among n K) :=
  (metric_exists (fun _ _ => 1) (by grind only) (by grind only)).nonempty

/-! ## Finiteness -/

theorem distances_are_bounded (d : Distance among n K) :
    ∃ a b : Positive K, a.val < b.val ∧ ∀ i j, ¬ i = j → a.val ≤ d.of i j ∧ d.of i j ≤ b.val := by
  by_cases none : ∀ i j : Fin n, i = j
  · exact ⟨⟨1, by grind only⟩, ⟨2, by grind only⟩, by grind only, fun i j ne => (ne (none i j)).elim⟩
  simp only [Classical.not_forall] at none
  have ⟨i, j, ne⟩ := none
  have extreme (key : Fin n × Fin n → K) := least_exists (fun x => x.1 ≠ x.2) (.by key) (i, j) ne
  have ⟨x, hx, low⟩ := extreme fun x => d.of x.1 x.2
  have ⟨y, hy, high⟩ := extreme fun x => -d.of x.1 x.2
  refine ⟨⟨_, d.pos _ _ hx⟩, ⟨d.of y.1 y.2 + 1, by have := d.pos _ _ hy; grind only⟩, ?_, fun u v k => ⟨low (u, v) k, ?_⟩⟩
  · have := low y hy; clear low high extreme; grind only
  · have := high (u, v) k; clear low high extreme; grind only

open Classical in
theorem rank_exists (α : Type) [Listed α] : ∃ rank : α → K, ∀ x y, rank x = rank y → x = y := by
  refine ⟨fun x => ofInt (Listed.all.idxOf x), fun x y h => ?_⟩
  have found (z : α) := List.getElem_idxOf (List.idxOf_lt_length_of_mem (Listed.complete z))
  exact (found x).symm.trans (by simpa only [Int.natCast_inj.1 (ofInt_inj h)] using found y)
theorem pair_rank_exists (n : Nat) : ∃ rank : Fin n → Fin n → K, ∀ x y u v, rank x y = rank u v → x = u ∧ y = v :=
  have ⟨rank, h⟩ := rank_exists (K := K) (Fin n × Fin n); ⟨fun x y => rank (x, y), fun _ _ _ _ e => Prod.mk.inj (h _ _ e)⟩

/-! ## Sums -/

/-- `total` is the sum of `term` by `S`. -/
structure Sums (S : (α → K) → K) (term : α → K) (total : K) : Prop where
  linear : ∀ c f g, S (fun x => c * f x + g x) = c * S f + S g
  eq : total = S term

namespace Sums
variable {S : (α → K) → K} {f g : α → K} {a b : K}
theorem combined (h : Sums S f a) (k : Sums S g b) (c : K) {term total} (e : ∀ x, term x = c * f x + g x)
    (t : total = c * a + b) : Sums S term total := ⟨h.linear, by rw [t, funext e, h.linear, h.eq, k.eq]⟩
theorem add (h : Sums S f a) (k : Sums S g b) : Sums S (fun x => f x + g x) (a + b) := h.combined k 1 (by grind only) (by grind only)
theorem sub (h : Sums S f a) (k : Sums S g b) : Sums S (fun x => f x - g x) (a - b) := k.combined h (-1) (by grind only) (by grind only)
theorem zero (h : Sums S f a) : Sums S (fun _ => 0) 0 := h.combined h (-1) (by grind only) (by grind only)
theorem left (c : K) (h : Sums S f a) : Sums S (fun x => c * f x) (c * a) := h.combined h.zero c (by grind only) (by grind only)
theorem right (c : K) (h : Sums S f a) : Sums S (fun x => c * f x) (a * c) := h.combined h.zero c (by grind only) (by grind only)

theorem points (term : Fin n → K) : Sums overPoints term (overPoints term) :=
  ⟨fun c f g => by unfold overPoints; induction List.finRange n <;> simp only [List.foldr] <;> grind only, rfl⟩
theorem pairs (term : Fin n → Fin n → K) :
    Sums (fun g : Fin n × Fin n → K => overPairs fun i j => g (i, j)) (fun x => term x.1 x.2) (overPairs term) := by
  refine ⟨fun c f g => ?_, rfl⟩
  have linear := (points (n := n) (K := K) fun _ => 0).linear c
  have spread (i j : Fin n) : (if i = j then 0 else c * f (i, j) + g (i, j)) =
      c * (if i = j then 0 else f (i, j)) + (if i = j then 0 else g (i, j)) := by split <;> grind only
  simp only [overPairs, spread, linear]; clear spread linear; grind only
end Sums

theorem terms_le {term : Fin n → K} (h : ∀ i, 0 ≤ term i) : 0 ≤ overPoints term ∧ (∀ i, term i ≤ overPoints term) ∧
    ∀ i j, ¬ i = j → term i + term j ≤ overPoints term := by
  suffices ∀ l : List (Fin n), 0 ≤ l.foldr (term · + ·) 0 ∧ (∀ i ∈ l, term i ≤ l.foldr (term · + ·) 0) ∧
      ∀ i ∈ l, ∀ j ∈ l, ¬ i = j → term i + term j ≤ l.foldr (term · + ·) 0 by
    simpa only [List.mem_finRange, true_implies, overPoints] using this (List.finRange n)
  intro l
  induction l with
  | nil => simp
  | cons x l rest =>
    simp only [List.foldr_cons, List.mem_cons]; generalize l.foldr (term · + ·) 0 = s at rest
    have := h x; obtain ⟨_, one, two⟩ := rest
    refine ⟨by grind only, fun i => ?_, fun i hi j => ?_⟩
    · have := one i; clear one two h; grind only
    · have := one i; have := one j; have := fun k => two i k j; clear one two h; grind only

theorem points_monotone {term : Fin n → K} {total} (h : Sums overPoints term total) (signs : ∀ i, 0 ≤ term i) :
    0 ≤ total ∧ ∀ i, term i ≤ total := h.eq ▸ ⟨(terms_le signs).1, (terms_le signs).2.1⟩
theorem pairs_monotone {term : Fin n × Fin n → K} {total}
    (h : Sums (fun g : Fin n × Fin n → K => overPairs fun i j => g (i, j)) term total)
    (signs : ∀ i j, ¬ i = j → 0 ≤ term (i, j)) :
    0 ≤ total ∧ ∀ i j, ¬ i = j → term (i, j) + term (j, i) ≤ 2 * total := by
  have row (i : Fin n) := terms_le (term := fun j => if i = j then 0 else term (i, j)) fun j => by
    split; grind only; exact signs i j ‹_›
  have rows := terms_le fun i => (row i).1
  have eq := h.eq; simp only [overPairs] at eq
  refine ⟨by have := rows.1; clear row rows signs h; grind only, fun i j ne => ?_⟩
  have a := (row i).2.1 j; have b := (row j).2.1 i; have c := rows.2.2 i j ne
  simp only [if_neg ne, if_neg (Ne.symm ne)] at a b
  clear row rows signs h; grind only

/-! ## Counting clusters -/

namespace Partition
theorem size_eq (p : Partition n) : p.size = (List.finRange n).countP fun i => p.first i = i := by
  rw [size, firsts, List.countP_eq_length_filter]
theorem is_first (p : Partition n) (i) : p.first i = i ↔ ∀ j, p.Together j i → i ≤ j :=
  ⟨fun h j e => h ▸ e ▸ p.first_le j, fun h => Fin.le_antisymm (p.first_le i) (h _ (p.first_first i))⟩

theorem one_more {a b : Fin n → Bool} (x : Fin n) (ax : a x) (h : ∀ i, b i ↔ a i ∧ i ≠ x) :
    (List.finRange n).countP a = (List.finRange n).countP b + 1 := by
  have moved := List.perm_cons_erase (List.mem_finRange x)
  rw [moved.countP_eq a, moved.countP_eq b, List.countP_cons_of_pos ax, List.countP_cons_of_neg (by simp [h])]
  exact congrArg (· + 1) (List.countP_congr fun i listed => by
    simp [h, ((List.nodup_finRange n).mem_erase_iff.1 listed).1])

theorem refinement (p q : Partition n) (h : p.Refines q ∧ ¬ p = q) : (ofInt q.size : K) < ofInt p.size := by
  have ⟨x, ne⟩ := Classical.not_forall.1 (mt eq_of_first h.2)
  have kept (i) (e : q.first i = i) : p.first i = i := (p.is_first i).2 fun j k => (q.is_first i).1 e j (h.1 _ _ k)
  have lost : q.first (p.first x) ≠ p.first x := fun e => ne (e ▸ h.1 _ _ (p.first_first x))
  have more := one_more (a := fun i => p.first i = i) (b := fun i => p.first i = i ∧ i ≠ p.first x) (p.first x)
    (by simp [p.first_first]) (by simp)
  have := List.countP_mono_left (l := List.finRange n) (p := fun i => q.first i = i)
    (q := fun i => p.first i = i ∧ i ≠ p.first x) fun i _ e =>
      decide_eq_true ⟨kept i (of_decide_eq_true e), fun k => lost (k ▸ of_decide_eq_true e)⟩
  have := ofInt_lt (K := K) (show q.size < p.size by rw [size_eq, size_eq]; omega)
  clear kept more; grind only

theorem join (p q : Partition n) (u v : Fin n) (h : ¬ p.Together u v ∧ ∀ i j, ¬ i = j →
    (q.Together i j → p.Together i j ∨ (p.Together i u ∧ p.Together j v) ∨ (p.Together i v ∧ p.Together j u)) ∧
    (p.Together i j ∨ (p.Together i u ∧ p.Together j v) ∨ (p.Together i v ∧ p.Together j u) → q.Together i j)) :
    (ofInt q.size : K) = ofInt p.size - 1 := by
  have ⟨x, y, hx, hy, before, joined⟩ : ∃ x y, p.first x = x ∧ p.first y = y ∧ x < y ∧ ∀ i j, q.Together i j ↔
      p.Together i j ∨ (p.first i = x ∧ p.first j = y) ∨ (p.first i = y ∧ p.first j = x) := by
    have joined (i j) : q.Together i j ↔
        p.Together i j ∨ (p.Together i u ∧ p.Together j v) ∨ (p.Together i v ∧ p.Together j u) := by
      by_cases e : i = j
      · exact e ▸ ⟨fun _ => .inl rfl, fun _ => rfl⟩
      · exact ⟨(h.2 i j e).1, (h.2 i j e).2⟩
    rcases Fin.lt_or_lt_of_ne h.1 with k | k
    · exact ⟨_, _, p.first_first u, p.first_first v, k, joined⟩
    · exact ⟨_, _, p.first_first v, p.first_first u, k, fun i j => (joined i j).trans (or_congr_right Or.comm)⟩
  have firsts (i) : q.first i = i ↔ p.first i = i ∧ i ≠ y := by
    rw [q.is_first]
    refine ⟨fun k => ⟨(p.is_first i).2 fun j e => k j ((joined j i).2 (.inl e)), fun e => ?_⟩, fun k j e => ?_⟩
    · have := k x ((joined x i).2 (.inr (.inl ⟨hx, e ▸ hy⟩))); omega
    · have := p.first_le j; have := (joined j i).1 e; simp only [Together] at this; omega
  have := one_more (a := fun i => p.first i = i) (b := fun i => q.first i = i) y (by simp [hy]) (by simp [firsts])
  rw [show p.size = q.size + 1 by rw [size_eq, size_eq]; omega, ofInt_succ]; clear h joined firsts; grind only

theorem whole_number (p q : Partition n) (h : (ofInt q.size : K) < ofInt p.size) : (ofInt q.size : K) + 1 ≤ ofInt p.size :=
  ofInt_lt (Int.lt_of_not_ge fun k => Preorder.not_ge_of_lt h (ofInt_le k))

theorem count_below (k : Nat) (h : k ≤ n) : (List.finRange n).countP (fun i => i.val < k) = k := by
  induction k with
  | zero => simp
  | succ k rest =>
    rw [one_more (b := fun i => i.val < k) ⟨k, h⟩ (by simp) (by simp [Fin.ext_iff]; omega), rest (by omega)]

theorem with_size (k : Count n) : ∃ p : Partition n, p.size = k.val ∧ (k.val = 1 → ∀ i j, p.Together i j) := by
  have bounds := k.bounds
  refine ⟨⟨fun i => ⟨min i.val (k.val - 1), by omega⟩, fun i => Nat.min_le_left _ _, by simp⟩, ?_, by simp +contextual [Together]⟩
  rw [size_eq]
  exact congrArg Int.ofNat (.trans (List.countP_congr (by simp [Fin.ext_iff]; omega)) (count_below k.val bounds.2))
theorem every_count (k : Count n) : ∃ p : Partition n, (ofInt p.size : K) = ofInt k.val :=
  (with_size k).imp fun _ h => congrArg ofInt h.1

theorem one_cluster (x : Fin n) (p : Partition n) :
    ((ofInt p.size : K) = 1 → ∀ i j, ¬ i = j → p.Together i j) ∧
    ((∀ i j, ¬ i = j → p.Together i j) → (ofInt p.size : K) = 1) := by
  have ⟨q, size, all⟩ := with_size (n := n) ⟨1, Nat.le_refl 1, x.pos⟩
  have all := all rfl
  have one : (ofInt q.size : K) = 1 := size ▸ ofInt_unit
  refine ⟨fun h => ?_, fun h => ?_⟩
  · have : p = q := Classical.byContradiction fun ne =>
      Preorder.ne_of_lt (refinement (K := K) p q ⟨fun i j _ => all i j, ne⟩) (one.trans h.symm)
    exact fun i j _ => this ▸ all i j
  · rwa [same (p := p) (q := q) fun i j => ⟨fun _ => all i j, fun _ => (Decidable.em (i = j)).elim (· ▸ rfl) (h i j)⟩]
end Partition
end Axiomatics
