import Lemmas.Directions
/-!
Local lemmas, for an expression that uses a value twice. It is split by the signs of its values and at each
comparison, until it is one quotient of polynomials in each run.
-/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K]

structure Ratio (x : Number K) (top bottom : K) : Prop where
  pos : 0 < bottom
  eq : x = real (top / bottom)

def Sign.finite : Sign → Bool | .neg | .zero | .pos => true | _ => false
def Sign.Holds (a : K) : Sign → Prop | .pos => 0 < a | .neg => 0 < -a | _ => 0 ≤ a ∧ 0 ≤ -a

theorem pos_mul {a b : K} (h : 0 < a) (k : 0 < b) : 0 < a * b := OrderedRing.mul_pos h k
theorem nonneg_mul {a b : K} (h : 0 ≤ a) (k : 0 ≤ b) : 0 ≤ a * b := OrderedRing.mul_nonneg h k
theorem nonneg_of_pos {a : K} (h : 0 < a) : 0 ≤ a := Preorder.le_of_lt h

namespace Ratio
variable {x y : Number K} {a b c d : K} {P : Prop} {rule : AtNan}

theorem of_real (a : K) : Ratio (real a) a 1 := ⟨OrderedRing.zero_lt_one, congrArg real (by grind)⟩
theorem whole (m : Int) (a : K) (h : ofInt m = a := by unfold ofInt; grind only) : Ratio (whole m) a 1 := h ▸ of_real _
theorem add (h : Ratio x a b) (k : Ratio y c d) : Ratio (x + y) (a * d + c * b) (b * d) :=
  have := h.pos; have := k.pos; ⟨pos_mul h.pos k.pos, by rw [h.eq, k.eq]; exact congrArg real (by grind only)⟩
theorem neg (h : Ratio x a b) : Ratio (-x) (-a) b := ⟨h.pos, by rw [h.eq]; exact congrArg real (by grind only)⟩
theorem sub (h : Ratio x a b) (k : Ratio y c d) : Ratio (x - y) (a * d + -c * b) (b * d) := h.add k.neg
theorem mul (h : Ratio x a b) (k : Ratio y c d) : Ratio (x * y) (a * c) (b * d) :=
  have := h.pos; have := k.pos; ⟨pos_mul h.pos k.pos, by rw [h.eq, k.eq]; exact congrArg real (by grind only)⟩
theorem div (h : Ratio x a b) (k : Ratio y c d) (pos : 0 < c) : Ratio (x / y) (a * d) (b * c) := by
  have : 0 < c / d := by rw [Field.div_eq_mul_inv]; exact pos_mul pos (Field.IsOrdered.inv_pos_iff.2 k.pos)
  refine h.mul ⟨pos, ?_⟩
  simp only [k.eq, inv_def, this, true_or, if_true]
  exact congrArg real (by simp only [Field.div_eq_mul_inv, Field.inv_mul, Field.inv_inv]; grind only)

theorem lt_iff (h : Ratio x a b) (k : Ratio y c d) : x < y ↔ 0 < c * b - a * d := by
  have := h.pos; have := k.pos
  rw [h.eq, k.eq, real_lt, ← Field.IsOrdered.mul_lt_mul_iff_of_pos_right (pos_mul h.pos k.pos),
    show a / b * (b * d) = a * d by grind only, show c / d * (b * d) = c * b by grind only]
  grind only
theorem not_lt (h : Ratio x a b) (k : Ratio y c d) (gap : 0 ≤ a * d - c * b) : ¬ x < y := by rw [h.lt_iff k]; grind only
theorem compare (h : Ratio x a b) (k : Ratio y c d) (less : 0 < c * b - a * d → x < y → P)
    (not_less : 0 ≤ a * d - c * b → ¬ x < y → P) : P := by
  by_cases m : x < y
  · exact less ((h.lt_iff k).1 m) m
  · exact not_less (by rw [h.lt_iff k] at m; grind only) m
theorem not_nan (h : Ratio x a b) : ¬ x.isNan := by rw [h.eq]; nofun

theorem if_pos {test : Prop} [Decidable test] (y : Number K) (holds : test) (h : Ratio x a b) :
    Ratio (if test then x else y) a b := by rwa [_root_.if_pos holds]
theorem if_neg {test : Prop} [Decidable test] (x : Number K) (fails : ¬ test) (h : Ratio y a b) :
    Ratio (if test then x else y) a b := by rwa [_root_.if_neg fails]
theorem lesser_right (rule) (_ : Ratio x a b) (k : Ratio y c d) (m : y < x) : Ratio (lesser rule x y) c d := if_pos _ m k
theorem lesser_left (rule) (h : Ratio x a b) (k : Ratio y c d) (m : ¬ y < x) : Ratio (lesser rule x y) a b := by
  refine if_neg _ m ?_
  split
  · exact h
  next m' => cases eq_of_not_lt (by simpa using h.not_nan) (by simpa using k.not_nan) m' m; cases rule <;> simpa using h
theorem greater_right (rule) (h : Ratio x a b) (k : Ratio y c d) (m : x < y) : Ratio (greater rule x y) c d :=
  AddCommGroup.neg_neg c ▸ (lesser_right rule h.neg k.neg (neg_lt_neg.2 m)).neg
theorem greater_left (rule) (h : Ratio x a b) (k : Ratio y c d) (m : ¬ x < y) : Ratio (greater rule x y) a b :=
  AddCommGroup.neg_neg a ▸ (lesser_left rule h.neg k.neg (mt neg_lt_neg.1 m)).neg
end Ratio

namespace Goes
variable {x x' : Number K} {s : Sign × Sign} {rest : List (Sign × Sign)} {r f : Bool} {P : Prop}

theorem split (h : Goes ⟨s :: rest, r, f⟩ x x') (first : Goes ⟨[s], r, f⟩ x x' → P) (others : Goes ⟨rest, r, f⟩ x x' → P) : P :=
  (List.mem_cons.1 h.signs).elim (fun k => first ⟨k ▸ .head _, h.rise, h.fall⟩) fun k => others ⟨k, h.rise, h.fall⟩

theorem finite {s t : Sign} (h : Goes ⟨[(s, t)], r, f⟩ x x') (ok : (s.finite && t.finite) = true)
    (k : ∀ a a' : K, Ratio x a 1 → Ratio x' a' 1 → s.Holds a → t.Holds a' →
      (f = false → 0 ≤ a' - a) → (r = false → 0 ≤ a - a') → P) : P := by
  have real_of {x : Number K} {s} (view : Signed s x) (ok : s.finite) : ∃ a, x = real a ∧ s.Holds a := by
    cases view <;> first | contradiction | exact ⟨_, rfl, by simp only [Sign.Holds]; grind only⟩
  obtain ⟨rfl, rfl⟩ := Prod.mk.inj (List.mem_singleton.1 h.signs)
  have ok := Bool.and_eq_true_iff.1 ok
  obtain ⟨a, rfl, before⟩ := real_of x.signed ok.1
  obtain ⟨a', rfl, after⟩ := real_of x'.signed ok.2
  have rise := h.rise; have fall := h.fall
  simp only [real_lt] at rise fall
  exact k a a' (.of_real a) (.of_real a') before after (by grind only) (by grind only)

theorem rising {A : Course} (h : Goes A x x') (k : ¬ x' < x) : Goes { A with falls := false } x x' :=
  ⟨h.signs, h.rise, fun m => (k m).elim⟩
theorem falling {A : Course} (h : Goes A x x') (k : ¬ x < x') : Goes { A with rises := false } x x' :=
  ⟨h.signs, fun m => (k m).elim, h.fall⟩
end Goes
end Axiomatics
