import Lemmas.Numbers
/-! The sign of a result, and the direction in which it moves, from those of the operands. -/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K]

inductive Sign | negInfinity | neg | zero | pos | infinity | nan deriving DecidableEq

namespace Sign
def positive : Sign → Bool | pos | infinity => true | _ => false
def negative : Sign → Bool | neg | negInfinity => true | _ => false
def isNan : Sign → Bool | nan => true | _ => false
def below (s t : Sign) : Bool := !t.isNan && Nat.blt s.ctorIdx t.ctorIdx
def mayBeLess : Sign → Sign → Bool | neg, neg | pos, pos => true | s, t => below s t
def negated : Sign → Sign
  | negInfinity => infinity | neg => pos | zero => zero | pos => neg | infinity => negInfinity | nan => nan
def inverted : Sign → Sign | zero => infinity | infinity | negInfinity => zero | s => s
def plus : Sign → Sign → List Sign
  | nan, _ | _, nan | infinity, negInfinity | negInfinity, infinity => [nan]
  | infinity, _ | _, infinity => [infinity]
  | negInfinity, _ | _, negInfinity => [negInfinity]
  | pos, neg | neg, pos => [neg, zero, pos]
  | zero, s | s, _ => [s]
def blown (s : Sign) : Sign := if s.positive then infinity else if s.negative then negInfinity else nan
def times : Sign → Sign → Sign
  | infinity, s | s, infinity => s.blown
  | negInfinity, s | s, negInfinity => s.blown.negated
  | nan, _ | _, nan => nan
  | zero, _ | _, zero => zero
  | pos, s => s
  | neg, s => s.negated
def lesser (rule : AtNan) (s t : Sign) : Sign :=
  if t.below s then t else if s.below t then s else
  match rule with | .first => s | .last => t | .nan => if s.isNan then s else t | .other => if s.isNan then t else s
instance (holds : Sign → Prop) [DecidablePred holds] : Decidable (∀ s, holds s) :=
  decidable_of_iff (∀ s ∈ [negInfinity, neg, zero, pos, infinity, nan], holds s)
    ⟨fun h s => h s (by cases s <;> decide), fun h s _ => h s⟩
end Sign

namespace Number
def sign : Number K → Sign
  | real a => if 0 < a then .pos else if a < 0 then .neg else .zero
  | infinity => .infinity | negInfinity => .negInfinity | nan => .nan

inductive Signed : Sign → Number K → Prop
  | negInfinity : Signed .negInfinity negInfinity
  | neg {a : K} : a < 0 → Signed .neg (real a)
  | zero : Signed .zero (real 0)
  | pos {a : K} : 0 < a → Signed .pos (real a)
  | infinity : Signed .infinity infinity
  | nan : Signed .nan nan

variable {x x' y y' : Number K} {a : K} {rule : AtNan}

theorem sign_pos (h : 0 < a) : (real a).sign = .pos := if_pos h
theorem sign_neg (h : a < 0) : (real a).sign = .neg := (if_neg (Preorder.not_gt_of_lt h)).trans (if_pos h)
theorem sign_zero (h : a = 0) : (real a).sign = .zero := by simp [sign, h, Preorder.lt_irrefl]

theorem signed (x : Number K) : Signed x.sign x := by
  cases x <;> try constructor
  next a =>
    rcases LinearOrder.trichotomy a 0 with h | h | h
    · exact sign_neg h ▸ .neg h
    · exact sign_zero h ▸ h ▸ .zero
    · exact sign_pos h ▸ .pos h

/-- One goal for each of the six signs of `x`. -/
local macro "by_sign" x:term : tactic =>
  `(tactic| (have view := signed $x; generalize sign $x = s at view ⊢; cases view))

theorem sign_isNan (x : Number K) : x.sign.isNan = x.isNan := by by_sign x <;> rfl
theorem lt_of_below : x.sign.below y.sign → x < y := by
  by_sign x <;> by_sign y <;> intro h <;> first | contradiction | rfl | exact real_lt.2 (by grind)
theorem mayBeLess_of_lt : x < y → x.sign.mayBeLess y.sign := by
  by_sign x <;> by_sign y <;> intro h <;> first | rfl | (have := real_lt.1 h; grind) | cases h
theorem sign_positive (x : Number K) : x.sign.positive ↔ real 0 < x := by
  by_sign x <;> simp [Sign.positive, less] <;> grind
theorem sign_negative (x : Number K) : x.sign.negative ↔ x < real 0 := by
  by_sign x <;> simp [Sign.negative, less] <;> grind

theorem sign_negated (x : Number K) : (-x).sign = x.sign.negated := by
  by_sign x
  case neg => exact sign_pos (by grind)
  case zero => exact sign_zero (by grind)
  case pos => exact sign_neg (by grind)
  all_goals rfl
theorem sign_inverted (x : Number K) : x⁻¹.sign = x.sign.inverted := by
  by_sign x
  case neg h => simpa only [inv_def, h, or_true, if_true, Sign.inverted] using sign_neg (Field.IsOrdered.inv_neg_iff.2 h)
  case zero => simp only [inv_def, Preorder.lt_irrefl, or_self, if_false]; rfl
  case pos h => simpa only [inv_def, h, true_or, if_true, Sign.inverted] using sign_pos (Field.IsOrdered.inv_pos_iff.2 h)
  case nan => rfl
  all_goals exact sign_zero rfl
theorem sign_plus (x y : Number K) : (x + y).sign ∈ x.sign.plus y.sign := by
  have finite (a : K) : (real a).sign ∈ [Sign.neg, .zero, .pos] := by grind [sign]
  by_sign x <;> by_sign y <;> first | exact finite _ | refine List.mem_singleton.2 ?_
  case neg.neg | neg.zero | zero.neg => exact sign_neg (by grind)
  case pos.pos | pos.zero | zero.pos => exact sign_pos (by grind)
  case zero.zero => exact sign_zero (by grind)
  all_goals rfl
theorem sign_blown (x : Number K) : (blown x).sign = x.sign.blown := by
  simp only [blown, Sign.blown, sign_positive, sign_negative]; split; rfl; split <;> rfl
theorem sign_times (x y : Number K) : (x * y).sign = x.sign.times y.sign := by
  have high (z : Number K) : (infinity * z).sign = z.sign.blown := by rw [← sign_blown]; cases z <;> rfl
  have low (z : Number K) : (negInfinity * z).sign = z.sign.blown.negated := by
    rw [← sign_blown, ← sign_negated]; cases z <;> first | rfl | simp only [mul_def]
  have high' := high x; have low' := low x; have high := high y; have low := low y
  rw [mul_comm] at high' low'
  revert high low high' low'
  by_sign x <;> by_sign y <;> intro _ _ _ _
  case neg.neg h _ k _ _ _ _ => exact sign_pos (OrderedRing.mul_pos_of_neg_of_neg h k)
  case neg.pos h _ k _ _ _ _ => exact sign_neg (OrderedRing.mul_neg_of_neg_of_pos h k)
  case pos.neg h _ k _ _ _ _ => exact sign_neg (OrderedRing.mul_neg_of_pos_of_neg h k)
  case pos.pos h _ k _ _ _ _ => exact sign_pos (OrderedRing.mul_pos h k)
  case zero.neg | zero.zero | zero.pos => exact sign_zero (Semiring.zero_mul _)
  case neg.zero | pos.zero => exact sign_zero (Semiring.mul_zero _)
  all_goals first | assumption | rfl
theorem sign_lesser (x y : Number K) : (lesser rule x y).sign = Sign.lesser rule x.sign y.sign := by
  have first : ∀ s t : Sign, s.mayBeLess t → s.lesser rule t = s ∧ t.lesser rule s = s := by
    cases rule <;> decide +kernel
  unfold lesser
  split
  next h => exact (first _ _ (mayBeLess_of_lt h)).2.symm
  split
  next h => exact (first _ _ (mayBeLess_of_lt h)).1.symm
  next h k =>
    rw [Sign.lesser.eq_def, if_neg (mt lt_of_below h), if_neg (mt lt_of_below k), sign_isNan]
    cases rule <;> cases x.isNan <;> rfl

theorem add_falls (h : x' + y' < x + y) : x' < x ∨ y' < y := by
  cases x <;> cases y <;> (try exact Bool.noConfusion (not_nan h).2) <;>
    cases x' <;> (try exact .inl rfl) <;> cases y' <;> (try exact .inr rfl)
  case real.real.real.real => simp only [real_lt]; have := real_lt.1 h; grind only
  all_goals exact Bool.noConfusion h

theorem inv_falls (h : x'⁻¹ < x⁻¹) : x < x' ∨ (x' < x ∧ x' < real 0 ∧ ¬ x < real 0) := by
  have signs := mayBeLess_of_lt h
  rw [sign_inverted, sign_inverted] at signs
  have reversed {a b : K} (same : 0 < a * b) (h : b⁻¹ < a⁻¹) : a < b := by
    have := (Field.IsOrdered.mul_lt_mul_iff_of_pos_left same).2 h
    have : a ≠ 0 ∧ b ≠ 0 := by
      constructor <;> rintro rfl <;> simp [Semiring.zero_mul, Semiring.mul_zero, Preorder.lt_irrefl] at same
    have : a * b * b⁻¹ = a := by grind
    have : a * b * a⁻¹ = b := by grind
    grind
  have below := @lt_of_below K _ x x'; have above := @lt_of_below K _ x' x
  rw [← sign_negative, ← sign_negative]
  revert signs below above
  by_sign x <;> by_sign x' <;> intro signs below above
  case neg.neg p _ q =>
    simp only [inv_def, p, q, or_true, if_true, real_lt] at h
    exact .inl (real_lt.2 (reversed (OrderedRing.mul_pos_of_neg_of_neg p q) h))
  case pos.pos p _ q =>
    simp only [inv_def, p, q, true_or, if_true, real_lt] at h
    exact .inl (real_lt.2 (reversed (OrderedRing.mul_pos p q) h))
  all_goals first | contradiction | exact .inl (below rfl) | exact .inr ⟨above rfl, rfl, nofun⟩

theorem mul_falls_left (h : x' * y < x * y) : (x' < x ∧ real 0 < y) ∨ (x < x' ∧ y < real 0) := by
  have signs := mayBeLess_of_lt h
  rw [sign_times, sign_times] at signs
  have below := @lt_of_below K _ x x'; have above := @lt_of_below K _ x' x
  rw [← sign_negative, ← sign_positive]
  revert signs below above
  by_sign y <;> by_sign x <;> by_sign x' <;> intro signs below above
  case pos.pos.pos p _ _ _ _ | pos.neg.neg p _ _ _ _ =>
    exact .inl ⟨real_lt.2 ((Field.IsOrdered.mul_lt_mul_iff_of_pos_right p).1 (real_lt.1 h)), rfl⟩
  case neg.pos.pos p _ _ _ _ | neg.neg.neg p _ _ _ _ =>
    exact .inr ⟨real_lt.2 ((Field.IsOrdered.mul_lt_mul_iff_of_neg_right p).1 (real_lt.1 h)), rfl⟩
  all_goals first | exact Bool.noConfusion signs | exact .inl ⟨above rfl, rfl⟩ | exact .inr ⟨below rfl, rfl⟩

/-- A product falls only if a factor moves the wrong way for the sign that the other has, before or after. -/
theorem mul_falls (h : x' * y' < x * y) :
    (x' < x ∧ (real 0 < y ∨ real 0 < y')) ∨ (x < x' ∧ (y < real 0 ∨ y' < real 0)) ∨
    (y' < y ∧ (real 0 < x ∨ real 0 < x')) ∨ (y < y' ∧ (x < real 0 ∨ x' < real 0)) := by
  have right {u v v' : Number K} (h : u * v' < u * v) : (v' < v ∧ real 0 < u) ∨ (v < v' ∧ u < real 0) :=
    mul_falls_left (by rwa [mul_comm v, mul_comm v'])
  by_cases one : (x' * y).isNan = false
  · rcases lt_or_lt h one with k | k
    · exact .inr (.inr ((right k).imp (.imp_right .inr) (.imp_right .inr)))
    · exact (mul_falls_left k).imp (.imp_right .inl) fun m => .inl (m.imp_right .inl)
  by_cases other : (x * y').isNan = false
  · rcases lt_or_lt h other with k | k
    · exact (mul_falls_left k).imp (.imp_right .inr) fun m => .inl (m.imp_right .inr)
    · exact .inr (.inr ((right k).imp (.imp_right .inl) (.imp_right .inl)))
  -- Both ways from one product to the other pass through 0 · ∞, so the signs decide.
  have table : ∀ s' t : Sign, (s'.times t).isNan → ∀ s t' : Sign, (s.times t').isNan →
      (s'.times t').mayBeLess (s.times t) →
      ((s'.below s && (t.positive || t'.positive)) || (s.below s' && (t.negative || t'.negative))) := by decide +kernel
  have signs := mayBeLess_of_lt h
  simp only [← sign_isNan, sign_times, Bool.not_eq_false] at one other signs
  have := table _ _ one _ _ other signs
  simp only [Bool.or_eq_true, Bool.and_eq_true, sign_positive, sign_negative] at this
  exact this.elim (fun k => .inl ⟨lt_of_below k.1, k.2⟩) fun k => .inr (.inl ⟨lt_of_below k.1, k.2⟩)

theorem lesser_falls (steady : rule = .nan ∨ (x.isNan = x'.isNan ∧ y.isNan = y'.isNan))
    (h : lesser rule x' y' < lesser rule x y) : x' < x ∨ y' < y := by
  have left (z : Number K) : lesser rule nan z = if rule = .first ∨ rule = .nan then nan else z := by
    cases z <;> cases rule <;> rfl
  have right (z : Number K) : lesser rule z nan = if rule = .last ∨ rule = .nan then nan else z := by
    cases z <;> cases rule <;> rfl
  have is_nan {z : Number K} (h : z.isNan = true) : z = nan := by cases z <;> first | rfl | cases h
  have plain {u v : Number K} (hu : u.isNan = false) (hv : v.isNan = false) :
      (lesser rule u v = u ∧ ¬ v < u) ∨ (lesser rule u v = v ∧ ¬ u < v) := by
    unfold lesser; split
    next k => exact .inr ⟨rfl, lt_asymm k⟩
    split
    next k _ => exact .inl ⟨rfl, k⟩
    next k l => cases eq_of_not_lt hu hv l k; exact .inl ⟨by cases rule <;> simp, k⟩
  have defined := not_nan h
  have steady : x.isNan = x'.isNan ∧ y.isNan = y'.isNan := by
    refine steady.elim (fun r => ?_) id
    have spoilt {u v : Number K} (h : (lesser rule u v).isNan = false) : u.isNan = false ∧ v.isNan = false := by
      constructor <;> refine Bool.eq_false_iff.2 fun k => ?_
      · rw [is_nan k, left, if_pos (.inr r)] at h; cases h
      · rw [is_nan k, right, if_pos (.inr r)] at h; cases h
    simp only [spoilt defined.1, spoilt defined.2, and_self]
  cases hx : x.isNan
  case true =>
    rw [is_nan hx, is_nan (steady.1.symm.trans hx), left, left] at h
    split at h; cases h; exact .inr h
  cases hy : y.isNan
  case true =>
    rw [is_nan hy, is_nan (steady.2.symm.trans hy), right, right] at h
    split at h; cases h; exact .inl h
  rcases plain hx hy with ⟨e, k⟩ | ⟨e, k⟩ <;> rcases plain (steady.1.symm.trans hx) (steady.2.symm.trans hy) with ⟨e', _⟩ | ⟨e', _⟩ <;>
    rw [e, e'] at h
  · exact .inl h
  · exact .inr ((lt_or_lt h hy).resolve_right k)
  · exact .inl ((lt_or_lt h hx).resolve_right k)
  · exact .inr h
end Number
end Axiomatics
