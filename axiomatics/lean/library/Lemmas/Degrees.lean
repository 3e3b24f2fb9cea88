import Lemmas.Numbers
/-! Scale invariance: a number has degree `q` if multiplying the distances by `c` multiplies it by `c ^ q`. -/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K] {n : Nat} {among : Domain}

namespace Number
def stretched (s : K) : Number K → Number K | real a => real (s * a) | x => x
variable {s t : K} {x y : Number K}
theorem stretched_one : x.stretched 1 = x := by cases x <;> first | rfl | exact congrArg real (by grind)
theorem stretched_zero : (real 0).stretched s = real 0 := congrArg real (by grind)
theorem stretched_nan : (x.stretched s).isNan = x.isNan := by cases x <;> rfl
theorem stretched_lt (h : 0 < s) : x.stretched s < y.stretched s ↔ x < y := by
  cases x <;> cases y <;> first | exact Iff.rfl | skip
  exact real_lt.trans ((Field.IsOrdered.mul_lt_mul_iff_of_pos_left h).trans real_lt.symm)
theorem stretched_blown (h : 0 < s) : blown (x.stretched s) = blown x := by
  have a := stretched_lt (x := real 0) (y := x) h
  have b := stretched_lt (x := x) (y := real 0) h
  simp only [stretched_zero] at a b
  simp only [blown, a, b]
theorem stretched_mul (hs : 0 < s) (ht : 0 < t) : x.stretched s * y.stretched t = (x * y).stretched (s * t) := by
  have fixed (z : Number K) : (blown z).stretched (s * t) = blown z ∧ (-blown z).stretched (s * t) = -blown z := by
    unfold blown; split; exact ⟨rfl, rfl⟩; split <;> exact ⟨rfl, rfl⟩
  have a (v : K) : blown (real (s * v)) = blown (real v) := stretched_blown (x := real v) hs
  have b (v : K) : blown (real (t * v)) = blown (real v) := stretched_blown (x := real v) ht
  cases x <;> cases y <;> first | rfl | skip
  · exact congrArg real (by grind)
  all_goals simp only [stretched.eq_1, stretched.eq_2, mul_def, fixed, a, b]
theorem stretched_inv (h : 0 < s) : (x.stretched s)⁻¹ = x⁻¹.stretched s⁻¹ := by
  cases x with
  | real a =>
    have ordered (u v : K) := Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := u) (b := v) h
    have : (0 < s * a ∨ s * a < 0) ↔ (0 < a ∨ a < 0) := by rw [← ordered 0 a, ← ordered a 0, Semiring.mul_zero]
    simp only [stretched.eq_1, inv_def, this]
    split
    · exact congrArg real (Field.inv_mul _ _)
    · rfl
  | nan => rfl
  | _ => exact stretched_zero.symm
end Number

/-- `c ^ q`, for a whole number `q`. -/
def Positive.power (c : Positive K) (q : Int) : K := c.val ^ q
theorem Positive.power_add (c : Positive K) (p q : Int) : c.power (p + q) = c.power p * c.power q :=
  Field.zpow_add (Preorder.ne_of_gt c.pos) p q
theorem Positive.power_pos (c : Positive K) (q : Int) : 0 < c.power q := by
  have natural (m : Nat) : 0 < c.val ^ (m : Int) := by
    induction m with
    | zero => exact (Field.zpow_zero c.val).symm ▸ OrderedRing.zero_lt_one
    | succ m h => exact (Field.zpow_succ c.val m).symm ▸ OrderedRing.mul_pos h c.pos
  obtain ⟨m, rfl | rfl⟩ := q.eq_nat_or_neg
  · exact natural m
  · rw [power, Field.zpow_neg]; exact Field.IsOrdered.inv_pos_iff.2 (natural m)

structure Scaled (c : Positive K) (q : Int) (x x' : Number K) : Prop where
  eq : x' = x.stretched (c.power q)

/-- Zero, the infinities and NaN have every degree. -/
structure Unscaled (x x' : Number K) : Prop where
  eq : ∀ s, x' = x.stretched s

theorem Unscaled.zero : Unscaled (whole 0 : Number K) (whole 0) := ⟨fun _ => by rw [whole, ofInt_zero, stretched_zero]⟩
theorem Unscaled.infinity : Unscaled (.infinity : Number K) .infinity := ⟨fun _ => rfl⟩
theorem Unscaled.negInfinity : Unscaled (.negInfinity : Number K) .negInfinity := ⟨fun _ => rfl⟩
theorem Unscaled.nan : Unscaled (.nan : Number K) .nan := ⟨fun _ => rfl⟩

namespace Scaled
variable {c : Positive K} {p q : Int} {x x' y y' : Number K} {l l' : List (Number K)} {rule : AtNan}

theorem of_unscaled (c : Positive K) (q : Int) (h : Unscaled x x') : Scaled c q x x' := ⟨h.eq _⟩
theorem same (c : Positive K) : Scaled c 0 x x := ⟨by rw [Positive.power, Field.zpow_zero, stretched_one]⟩
theorem zero : Scaled c q (real 0) (real 0) := ⟨stretched_zero.symm⟩
theorem whole (c : Positive K) {a a' : Int} (h : a = a') : Scaled c 0 (whole a) (whole a') := h ▸ same c
theorem distance (c : Positive K) {d : Distance among n K} {i i' j j'} (hi : i = i') (hj : j = j') :
    Scaled c 1 (d.at i j) ((d.scaled c.val).at i' j') := by
  subst hi hj; constructor
  simp only [Distance.at, Distance.scaled, c.pos, dite_true, Positive.power, Field.zpow_one]
  split
  · rfl
  · exact stretched_zero.symm
theorem coordinate (c : Positive K) (X : Int → Int → K) {i i' a a'} (hi : i = i') (ha : a = a') :
    Scaled c 1 (real (X i a)) (real (c.val * X i' a')) := ⟨by rw [hi, ha, Positive.power, Field.zpow_one]; rfl⟩
theorem flat (h : Scaled c 0 x x') : x' = x := by rw [h.eq, Positive.power, Field.zpow_zero, stretched_one]

theorem neg (h : Scaled c q x x') : Scaled c q (-x) (-x') :=
  ⟨by rw [h.eq]; cases x <;> first | rfl | exact congrArg real (by grind)⟩
theorem add (h : Scaled c q x x') (k : Scaled c q y y') : Scaled c q (x + y) (x' + y') :=
  ⟨by rw [h.eq, k.eq]; cases x <;> cases y <;> first | rfl | exact congrArg real (by grind)⟩
theorem sub (h : Scaled c q x x') (k : Scaled c q y y') : Scaled c q (x - y) (x' - y') := h.add k.neg
theorem mul (r : Int) (h : Scaled c p x x') (k : Scaled c q y y') (e : p + q = r := by decide) :
    Scaled c r (x * y) (x' * y') :=
  ⟨by rw [h.eq, k.eq, stretched_mul (c.power_pos p) (c.power_pos q), ← e, c.power_add]⟩
theorem div (r : Int) (h : Scaled c p x x') (k : Scaled c q y y') (e : p + -q = r := by decide) :
    Scaled c r (x / y) (x' / y') :=
  mul r h ⟨by rw [k.eq, stretched_inv (c.power_pos q), Positive.power, Positive.power, Field.zpow_neg]⟩ e

theorem less (h : Scaled c q x x') (k : Scaled c q y y') : x < y ↔ x' < y' := by
  rw [h.eq, k.eq, stretched_lt (c.power_pos q)]
theorem isNan (h : Scaled c q x x') : x'.isNan = x.isNan := by rw [h.eq, stretched_nan]
theorem is_nan (h : Scaled c q x x') : x.isNan ↔ x'.isNan := by rw [h.isNan]
theorem atMost (h : Scaled c q x x') (k : Scaled c q y y') : x.AtMost y ↔ x'.AtMost y' := by
  simp only [AtMost, k.less h, h.isNan, k.isNan]
theorem equal (h : Scaled c q x x') (k : Scaled c q y y') : x.Equal y ↔ x'.Equal y' :=
  and_congr (h.atMost k) (k.atMost h)

theorem lesser (h : Scaled c q x x') (k : Scaled c q y y') : Scaled c q (lesser rule x y) (lesser rule x' y') := by
  refine branch_alike (k.less h) k (branch_alike (h.less k) h ?_)
  cases rule
  · exact h
  · exact k
  · exact branch_alike (by rw [h.isNan]) h k
  · exact branch_alike (by rw [h.isNan]) k h
theorem greater (h : Scaled c q x x') (k : Scaled c q y y') : Scaled c q (greater rule x y) (greater rule x' y') :=
  (h.neg.lesser k.neg).neg
theorem least (h : All (Scaled c q) l l') : Scaled c q (least rule l) (least rule l') := h.reduce zero lesser
theorem greatest (h : All (Scaled c q) l l') : Scaled c q (greatest rule l) (greatest rule l') := h.reduce zero greater
theorem sum (h : All (Scaled c q) l l') : Scaled c q (sum l) (sum l') := h.sum zero add
theorem mean (h : All (Scaled c q) l l') : Scaled c q (mean l) (mean l') := div q (sum h) (whole c h.count) (by omega)
theorem sorted (h : All (Scaled c q) l l') : All (Scaled c q) (sorted rule l) (sorted rule l') := h.sorted lesser greater
theorem quantile {a b} (h : All (Scaled c q) l l') : Scaled c q (quantile a b l) (quantile a b l') :=
  h.quantile zero add (sorted h) fun _ _ k => mul q (same c) k (by omega)
theorem position (h : All (Scaled c q) l l') (k : Scaled c q x x') : position l x = position l' x' := by
  refine congrArg Int.ofNat ?_
  induction h with
  | nil => rfl
  | cons r _ rest => simp only [List.findIdx_cons, rest, k.equal r, k.isNan, r.isNan]
theorem argsorted (h : All (Scaled c q) l l') : All Eq (argsorted l) (argsorted l') := by
  have key (i : Int) : Scaled c q (item .nan l i) (item .nan l' i) := h.item ⟨rfl⟩ rfl
  simp only [Axiomatics.argsorted, h.count, (key _).less (key _), (key _).isNan]
  exact All.same fun _ => rfl

variable [Elementary K]
theorem exp (h : Scaled c 0 x x') : Scaled c 0 (exp x) (exp x') := h.flat ▸ same c
theorem log (h : Scaled c 0 x x') : Scaled c 0 (log x) (log x') := h.flat ▸ same c
theorem sqrt (r : Int) (h : Scaled c q x x') (e : r + r = q := by decide) : Scaled c r (sqrt x) (sqrt x') := by
  constructor; rw [h.eq]
  cases x <;> try rfl
  next a =>
    have signs : c.power q * a < 0 ↔ a < 0 := by
      rw [← Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := a) (c.power_pos q), Semiring.mul_zero]
    simp only [stretched.eq_1, Axiomatics.sqrt, signs]
    split
    · rfl
    next k =>
      have old := Elementary.sqrt_is a (LinearOrder.le_of_not_lt k)
      have new := Elementary.sqrt_is _ (LinearOrder.le_of_not_lt (mt signs.1 k))
      have other := OrderedRing.mul_nonneg (Preorder.le_of_lt (c.power_pos r)) old.1
      have squares : Elementary.sqrt (c.power q * a) * Elementary.sqrt (c.power q * a) =
          c.power r * Elementary.sqrt a * (c.power r * Elementary.sqrt a) := by
        rw [new.2, ← e, c.power_add]; have := old.2; clear new old other signs; grind only
      exact congrArg real (Std.le_antisymm (le_of_squares other (Std.le_of_eq squares)) (le_of_squares new.1 (Std.le_of_eq squares.symm)))
end Scaled

theorem Measure.scaleInvariant {m : Measure among n K}
    (h : ∀ d p (c : Positive K), Scaled c 0 (m.score d p) (m.score (d.scaled c.val) p)) : m.ScaleInvariant := by
  intro d p c x y before after
  exact real.inj (after.2 ▸ before.2 ▸ (h d p c).flat)

theorem Measure.scaleInvariantWithPoints {m : (Int → Int → K) → Measure among n K}
    (h : ∀ X d p (c : Positive K), Scaled c 0 ((m X).score d p) ((m fun i a => c.val * X i a).score (d.scaled c.val) p)) :
    ScaleInvariantWithPoints m := by
  intro X d p c x y before after
  exact real.inj (after.2 ▸ before.2 ▸ (h X d p c).flat)
end Axiomatics
