import Lemmas.Signs
import Lemmas.Clusters
/-! Consistency: how each part of a formula goes from the distances `d` to a transformation `e` of them. -/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K] {n : Nat} {among : Domain}

/-- The signs that a number may have before and after, and whether it may rise or fall. -/
structure Course where
  signs : List (Sign × Sign)
  rises : Bool
  falls : Bool

def denied (T : List (Bool × Bool)) := T.map fun t => (!t.1, !t.2)
def both (T U : List (Bool × Bool)) := (T.flatMap fun t => U.map fun u => (t.1 && u.1, t.2 && u.2)).eraseDups

namespace Course
variable (A B : Course)
def within : Bool := A.signs.all fun s =>
  B.signs.contains s && (!(A.rises && s.1.mayBeLess s.2) || B.rises) && (!(A.falls && s.2.mayBeLess s.1) || B.falls)
def may (test : Sign → Bool) : Bool := A.signs.any fun s => test s.1 || test s.2
/-- It is NaN in both runs or in neither. -/
def steady : Bool := A.signs.all fun s => s.1.isNan == s.2.isNan
def combined (op : Sign → Sign → List Sign) : List (Sign × Sign) :=
  A.signs.flatMap fun a => B.signs.flatMap fun b => (op a.1 b.1).flatMap fun s => (op a.2 b.2).map (s, ·)
def neg : Course := ⟨A.signs.map fun s => (s.1.negated, s.2.negated), A.falls, A.rises⟩
def inv : Course := ⟨A.signs.map fun s => (s.1.inverted, s.2.inverted),
  A.falls || (A.rises && A.signs.any fun s => s.1.negative && !s.2.negative),
  A.rises || (A.falls && A.signs.any fun s => s.2.negative && !s.1.negative)⟩
def add : Course := ⟨A.combined B Sign.plus, A.rises || B.rises, A.falls || B.falls⟩
def pulled (same opposite : Bool) : Bool := (same && B.may Sign.positive) || (opposite && B.may Sign.negative)
def mul : Course := ⟨A.combined B fun s t => [s.times t],
  B.pulled A.rises A.falls || A.pulled B.rises B.falls, B.pulled A.falls A.rises || A.pulled B.falls B.rises⟩
def lesser (rule : AtNan) : Course :=
  let erratic := !(rule == .nan || (A.steady && B.steady))
  ⟨A.combined B fun s t => [s.lesser rule t], erratic || A.rises || B.rises, erratic || A.falls || B.falls⟩
def greater (rule : AtNan) : Course := (A.neg.lesser B.neg rule).neg
/-- A number that follows `A` in the first run, and `B` in the second. -/
def crossed : Course := ⟨A.signs.flatMap fun a => B.signs.map fun b => (a.1, b.2), true, true⟩
def branch : Bool × Bool → Course
  | (true, true) => A | (false, false) => B | (true, false) => A.crossed B | (false, true) => B.crossed A
/-- Whether `x < y` may be true (or false) before, and true (or false) after. -/
def compares (turn : Bool × Bool) : Bool := A.signs.any fun a => B.signs.any fun b =>
  (bif turn.1 then a.1.mayBeLess b.1 else !a.1.below b.1) && (bif turn.2 then a.2.mayBeLess b.2 else !a.2.below b.2) &&
  match turn with
  | (true, false) => A.rises || B.falls || a.2.isNan || b.2.isNan
  | (false, true) => A.falls || B.rises || a.1.isNan || b.1.isNan
  | _ => true
def less := [(false, false), (false, true), (true, false), (true, true)].filter (A.compares B)
def isNan := A.signs.map fun s => (s.1.isNan, s.2.isNan)
def atMost := both (denied (B.less A)) (both (denied A.isNan) (denied B.isNan))
def zero : Course := ⟨[(.zero, .zero)], false, false⟩
def natural : Course := ⟨[(.zero, .zero), (.pos, .pos)], false, false⟩
end Course

structure Goes (A : Course) (x x' : Number K) : Prop where
  signs : (x.sign, x'.sign) ∈ A.signs
  rise : x < x' → A.rises
  fall : x' < x → A.falls

/-- The truth values that a condition may have before and after. -/
def Turns (T : List (Bool × Bool)) (c c' : Prop) : Prop := ∃ turn ∈ T, (c ↔ turn.1) ∧ (c' ↔ turn.2)

namespace Turns
variable {T U V : List (Bool × Bool)} {c c' e e' : Prop}
theorem to (U) (h : Turns T c c') (ok : T.all U.contains := by decide +kernel) : Turns U c c' :=
  have ⟨turn, listed, is⟩ := h; ⟨turn, List.contains_iff_mem.1 (List.all_eq_true.1 ok _ listed), is⟩
theorem of_iff (h : c ↔ c') : Turns [(false, false), (true, true)] c c' := by
  by_cases k : c <;> simp [Turns, k, ← h]
theorem iff (h : Turns T c c') (ok : T.all fun turn => turn.1 == turn.2 := by decide +kernel) : c ↔ c' := by
  have ⟨turn, listed, before, after⟩ := h
  rw [before, after, beq_iff_eq.1 (List.all_eq_true.1 ok _ listed)]
theorem not (h : Turns T c c') : Turns (denied T) (¬ c) (¬ c') :=
  have ⟨_, listed, a, b⟩ := h; ⟨_, List.mem_map_of_mem listed, by simp [a, b]⟩
theorem and (h : Turns T c c') (k : Turns U e e') : Turns (both T U) (c ∧ e) (c' ∧ e') :=
  have ⟨_, one, a, b⟩ := h; have ⟨_, other, u, v⟩ := k
  ⟨_, List.mem_eraseDups.2 (List.mem_flatMap.2 ⟨_, one, List.mem_map_of_mem other⟩), by simp [a, b, u, v]⟩
theorem or (h : Turns T c c') (k : Turns U e e') :
    Turns (T.flatMap fun t => U.map fun u => (t.1 || u.1, t.2 || u.2)) (c ∨ e) (c' ∨ e') :=
  have ⟨_, one, a, b⟩ := h; have ⟨_, other, u, v⟩ := k
  ⟨_, List.mem_flatMap.2 ⟨_, one, List.mem_map_of_mem other⟩, by simp [a, b, u, v]⟩
end Turns

namespace Goes
variable {A B : Course} {x x' y y' : Number K} {l l' : List (Number K)} {rule : AtNan}

theorem to (B : Course) (h : Goes A x x') (ok : A.within B := by decide +kernel) : Goes B x x' := by
  have := List.all_eq_true.1 ok _ h.signs
  simp only [Bool.and_eq_true, List.contains_iff_mem] at this
  exact ⟨this.1.1, fun k => by simpa [h.rise k, mayBeLess_of_lt k] using this.1.2,
    fun k => by simpa [h.fall k, mayBeLess_of_lt k] using this.2⟩

theorem same (signs : List Sign) (h : x.sign ∈ signs) : Goes ⟨signs.map fun s => (s, s), false, false⟩ x x :=
  ⟨List.mem_map_of_mem h, fun k => (lt_irrefl x k).elim, fun k => (lt_irrefl x k).elim⟩
/-- A number that is one term in both runs has one sign in both. -/
theorem stays (h : Goes A x x) : Goes ⟨(A.signs.map (·.1)).map fun s => (s, s), false, false⟩ x x :=
  same _ (List.mem_map_of_mem (f := (·.1)) h.signs)
theorem zero : Goes .zero (real 0 : Number K) (real 0) := same [.zero] (by simp [sign_zero])
theorem infinity : Goes ⟨[(.infinity, .infinity)], false, false⟩ (.infinity : Number K) .infinity := same [_] (.head _)
theorem negInfinity : Goes ⟨[(.negInfinity, .negInfinity)], false, false⟩ (.negInfinity : Number K) .negInfinity :=
  same [_] (.head _)
theorem nan : Goes ⟨[(.nan, .nan)], false, false⟩ (.nan : Number K) .nan := same [_] (.head _)
theorem whole {a a' : Int} (signs : List Sign) (e : a = a')
    (h : (a < 0 → .neg ∈ signs) ∧ (a = 0 → .zero ∈ signs) ∧ (0 < a → .pos ∈ signs)) :
    Goes ⟨signs.map fun s => (s, s), false, false⟩ (whole a : Number K) (whole a') := by
  refine e ▸ same signs ?_
  rcases Int.lt_trichotomy a 0 with k | k | k
  · exact sign_neg (K := K) (ofInt_neg k) ▸ h.1 k
  · exact sign_zero (K := K) (k ▸ ofInt_zero : (ofInt a : K) = 0) ▸ h.2.1 k
  · exact sign_pos (K := K) (ofInt_pos k) ▸ h.2.2 k
theorem integer {a a' : Int} (e : a = a') :
    Goes ⟨[(.neg, .neg), (.zero, .zero), (.pos, .pos)], false, false⟩ (Axiomatics.whole a : Number K) (Axiomatics.whole a') :=
  whole [.neg, .zero, .pos] e (by simp)
theorem natural {a a' : Int} (e : a = a') (h : 0 ≤ a) : Goes .natural (Axiomatics.whole a : Number K) (Axiomatics.whole a') :=
  whole [.zero, .pos] e (by simpa using h)
theorem constant (a : Int) : Goes ⟨[if a < 0 then (.neg, .neg) else if a = 0 then (.zero, .zero) else (.pos, .pos)], false, false⟩
    (Axiomatics.whole a : Number K) (Axiomatics.whole a) := by
  split
  · exact whole [.neg] rfl (by simp; omega)
  split
  · exact whole [.zero] rfl (by simp; omega)
  · exact whole [.pos] rfl (by simp; omega)
theorem consecutive {a b : Int} (h : b = a - 1 ∨ a = b - 1) :
    Goes .natural (Axiomatics.whole a * Axiomatics.whole b : Number K) (Axiomatics.whole a * Axiomatics.whole b) := by
  have product : (Axiomatics.whole a * Axiomatics.whole b : Number K) = Axiomatics.whole (a * b) :=
    congrArg real (Ring.intCast_mul a b).symm
  refine product ▸ natural rfl ?_
  by_cases k : 0 ≤ a ∧ 0 ≤ b
  · exact Int.mul_nonneg k.1 k.2
  · exact Int.mul_nonneg_of_nonpos_of_nonpos (by omega) (by omega)

section distances
variable {d e : Distance among n K} {p : Partition n} {i i' j j' : Int}
theorem distance (hi : i = i') (hj : j = j') : Goes ⟨Course.natural.signs, true, true⟩ (d.at i j) (e.at i' j') := by
  subst hi hj; refine ⟨?_, fun _ => rfl, fun _ => rfl⟩
  unfold Distance.at; split
  next u v _ _ =>
    by_cases k : u = v
    · rw [k, sign_zero (d.self v), sign_zero (e.self v)]; decide
    · rw [sign_pos (d.pos u v k), sign_pos (e.pos u v k)]; decide
  rw [sign_zero rfl]; decide
theorem within (t : Transformation d e p) (h : p.label i = p.label j) :
    Goes ⟨Course.natural.signs, false, true⟩ (d.at i j) (e.at i j) := by
  refine ⟨(distance rfl rfl).signs, ?_, fun _ => rfl⟩
  unfold Distance.at; split
  next u v hu hv => have := t u v; have := (p.label_eq hu hv).1 h; rw [real_lt]; grind only [d.self, e.self]
  exact fun k => (lt_irrefl _ k).elim
theorem between (t : Transformation d e p) (h : ¬ p.label i = p.label j) :
    Goes ⟨Course.natural.signs, true, false⟩ (d.at i j) (e.at i j) := by
  refine ⟨(distance rfl rfl).signs, fun _ => rfl, ?_⟩
  unfold Distance.at; split
  next u v hu hv => have := t u v; have := mt (p.label_eq hu hv).2 h; rw [real_lt]; grind only
  exact fun k => (lt_irrefl _ k).elim
end distances

theorem combined {op} {s s' : Sign} (h : Goes A x x') (k : Goes B y y') (before : s ∈ op x.sign y.sign)
    (after : s' ∈ op x'.sign y'.sign) : (s, s') ∈ A.combined B op :=
  List.mem_flatMap.2 ⟨_, h.signs, List.mem_flatMap.2 ⟨_, k.signs, List.mem_flatMap.2 ⟨s, before, List.mem_map_of_mem after⟩⟩⟩

theorem neg (h : Goes A x x') : Goes A.neg (-x) (-x') :=
  ⟨List.mem_map.2 ⟨_, h.signs, by simp only [sign_negated]⟩, fun k => h.fall (neg_lt_neg.1 k), fun k => h.rise (neg_lt_neg.1 k)⟩
theorem inv (h : Goes A x x') : Goes A.inv x⁻¹ x'⁻¹ := by
  refine ⟨List.mem_map.2 ⟨_, h.signs, by simp only [sign_inverted]⟩, fun k => ?_, fun k => ?_⟩ <;>
    simp only [Course.inv, Bool.or_eq_true, Bool.and_eq_true, List.any_eq_true, Bool.not_eq_true', ← Bool.not_eq_true]
  · exact (inv_falls k).imp h.fall fun m => ⟨h.rise m.1, _, h.signs, by simpa only [sign_negative] using m.2⟩
  · exact (inv_falls k).imp h.rise fun m => ⟨h.fall m.1, _, h.signs, by simpa only [sign_negative] using m.2⟩
theorem add (h : Goes A x x') (k : Goes B y y') : Goes (A.add B) (x + y) (x' + y') :=
  ⟨h.combined k (sign_plus x y) (sign_plus x' y'),
    fun m => Bool.or_eq_true_iff.2 ((add_falls m).imp h.rise k.rise),
    fun m => Bool.or_eq_true_iff.2 ((add_falls m).imp h.fall k.fall)⟩
theorem sub (h : Goes A x x') (k : Goes B y y') : Goes (A.add B.neg) (x - y) (x' - y') := h.add k.neg
theorem positive (h : Goes A x x') (k : real 0 < x ∨ real 0 < x') : A.may Sign.positive :=
  List.any_eq_true.2 ⟨_, h.signs, by simpa only [Bool.or_eq_true, sign_positive] using k⟩
theorem negative (h : Goes A x x') (k : x < real 0 ∨ x' < real 0) : A.may Sign.negative :=
  List.any_eq_true.2 ⟨_, h.signs, by simpa only [Bool.or_eq_true, sign_negative] using k⟩
theorem mul (h : Goes A x x') (k : Goes B y y') : Goes (A.mul B) (x * y) (x' * y') := by
  refine ⟨h.combined (op := fun s t => [s.times t]) k (by simp [sign_times]) (by simp [sign_times]), fun m => ?_, fun m => ?_⟩ <;>
    simp only [Course.mul, Course.pulled, Bool.or_eq_true, Bool.and_eq_true, _root_.or_assoc]
  · exact (mul_falls m).imp (.imp h.rise (k.positive ·.symm)) <| .imp (.imp h.fall (k.negative ·.symm)) <|
      .imp (.imp k.rise (h.positive ·.symm)) (.imp k.fall (h.negative ·.symm))
  · exact (mul_falls m).imp (.imp h.fall k.positive) <| .imp (.imp h.rise k.negative) <|
      .imp (.imp k.fall h.positive) (.imp k.rise h.negative)
theorem div (h : Goes A x x') (k : Goes B y y') : Goes (A.mul B.inv) (x / y) (x' / y') := h.mul k.inv

theorem steady (h : Goes A x x') (ok : A.steady) : x.isNan = x'.isNan := by
  simpa only [sign_isNan, beq_iff_eq] using List.all_eq_true.1 ok _ h.signs
theorem lesser (h : Goes A x x') (k : Goes B y y') : Goes (A.lesser B rule) (lesser rule x y) (lesser rule x' y') := by
  refine ⟨h.combined (op := fun s t => [s.lesser rule t]) k (by simp [sign_lesser]) (by simp [sign_lesser]), fun m => ?_, fun m => ?_⟩ <;>
    cases calm : rule == .nan || (A.steady && B.steady) <;> simp only [Course.lesser, calm, Bool.not_false, Bool.true_or] <;>
    simp only [Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at calm ⊢
  · exact (lesser_falls (calm.imp_right (.imp (h.steady · |>.symm) (k.steady · |>.symm))) m).imp (.inr ∘ h.rise) k.rise
  · exact (lesser_falls (calm.imp_right (.imp h.steady k.steady)) m).imp (.inr ∘ h.fall) k.fall
theorem greater (h : Goes A x x') (k : Goes B y y') : Goes (A.greater B rule) (greater rule x y) (greater rule x' y') :=
  (h.neg.lesser k.neg).neg

theorem least (h : All (Goes A) l l') (ok : Course.zero.within A && (A.lesser A rule).within A := by decide +kernel) :
    Goes A (least rule l) (least rule l') :=
  have ok := Bool.and_eq_true_iff.1 ok; h.reduce (to A zero ok.1) fun a b => to A (a.lesser b) ok.2
theorem greatest (h : All (Goes A) l l') (ok : Course.zero.within A && (A.greater A rule).within A := by decide +kernel) :
    Goes A (greatest rule l) (greatest rule l') :=
  have ok := Bool.and_eq_true_iff.1 ok; h.reduce (to A zero ok.1) fun a b => to A (a.greater b) ok.2
theorem sum (h : All (Goes A) l l') (ok : Course.zero.within A && (A.add A).within A := by decide +kernel) :
    Goes A (sum l) (sum l') :=
  have ok := Bool.and_eq_true_iff.1 ok; h.sum (to A zero ok.1) fun a b => to A (a.add b) ok.2
theorem mean (h : All (Goes A) l l') (ok : Course.zero.within A && (A.add A).within A := by decide +kernel) :
    Goes (A.mul Course.natural.inv) (mean l) (mean l') := (sum h ok).div (natural h.count (count_nonneg l))
theorem sorted (h : All (Goes A) l l') (ok : (A.lesser A rule).within A && (A.greater A .nan).within A := by decide +kernel) :
    All (Goes A) (sorted rule l) (sorted rule l') :=
  have ok := Bool.and_eq_true_iff.1 ok; h.sorted (fun a b => to A (a.lesser b) ok.1) fun a b => to A (a.greater b) ok.2
theorem quantile {a b} (h : All (Goes A) l l') (ok : (Course.zero.within A && (A.add A).within A) &&
    ((A.lesser A .nan).within A && (A.greater A .nan).within A) && (Course.natural.mul A).within A := by decide +kernel) :
    Goes A (quantile a b l) (quantile a b l') := by
  have ⟨sums, weights⟩ := Bool.and_eq_true_iff.1 ok
  have ⟨sums, sorts⟩ := Bool.and_eq_true_iff.1 sums
  have sums := Bool.and_eq_true_iff.1 sums
  refine h.quantile (to A zero sums.1) (fun a b => to A (a.add b) sums.2) (sorted h sorts) fun w sign k => ?_
  exact to A (mul (same [.zero, .pos] (by grind [Number.sign])) k) weights

theorem less (h : Goes A x x') (k : Goes B y y') :
    Turns (A.less B) (x < y) (x' < y') := by
  have allowed (u v : Number K) : (bif decide (u < v) then u.sign.mayBeLess v.sign else !u.sign.below v.sign) = true := by
    by_cases m : u < v
    · rw [decide_eq_true m]; exact mayBeLess_of_lt m
    · rw [decide_eq_false m]; simpa using mt lt_of_below m
  have lapses {u v u' v' : Number K} (m : u < v) (m' : ¬ u' < v') : ((u < u' ∨ v' < v) ∨ u'.isNan) ∨ v'.isNan := by
    have := @lt_or_lt K _ u u' v m; have := @lt_or_lt K _ u' v' v; grind only
  refine ⟨(decide (x < y), decide (x' < y')), List.mem_filter.2 ⟨?_, ?_⟩, decide_eq_true_iff.symm, decide_eq_true_iff.symm⟩
  · cases decide (x < y) <;> cases decide (x' < y') <;> decide
  refine List.any_eq_true.2 ⟨_, h.signs, List.any_eq_true.2 ⟨_, k.signs, ?_⟩⟩
  simp only [allowed, Bool.true_and, sign_isNan]
  by_cases m : x < y <;> by_cases m' : x' < y' <;> simp only [m, m', decide_true, decide_false, Bool.or_eq_true]
  · exact (lapses m m').imp_left (.imp_left (.imp h.rise k.fall))
  · exact (lapses m' m).imp_left (.imp_left (.imp h.fall k.rise))
theorem isNan (h : Goes A x x') : Turns A.isNan x.isNan x'.isNan :=
  ⟨_, List.mem_map_of_mem h.signs, by simp only [sign_isNan, and_self]⟩
theorem atMost (h : Goes A x x') (k : Goes B y y') : Turns (A.atMost B) (x.AtMost y) (x'.AtMost y') :=
  (k.less h).not.and (h.isNan.not.and k.isNan.not)
theorem equal (h : Goes A x x') (k : Goes B y y') : Turns (both (A.atMost B) (B.atMost A)) (x.Equal y) (x'.Equal y') :=
  (h.atMost k).and (k.atMost h)

theorem branch {T} {c c' : Prop} {_ : Decidable c} {_ : Decidable c'} (C : Course) (test : Turns T c c')
    (h : Goes A x x') (k : Goes B y y') (ok : T.all fun turn => (A.branch B turn).within C := by decide +kernel) :
    Goes C (if c then x else y) (if c' then x' else y') := by
  have crossed {A B} {x x' y y' : Number K} (h : Goes A x x') (k : Goes B y y') : Goes (A.crossed B) x y' :=
    ⟨List.mem_flatMap.2 ⟨_, h.signs, List.mem_map.2 ⟨_, k.signs, rfl⟩⟩, fun _ => rfl, fun _ => rfl⟩
  obtain ⟨⟨b, b'⟩, listed, before, after⟩ := test
  refine to C ?_ (List.all_eq_true.1 ok _ listed)
  cases b <;> cases b' <;> simp only [before, after, Bool.false_eq_true, if_true, if_false]
  · exact k
  · exact crossed k h
  · exact crossed h k
  · exact h
end Goes

theorem Measure.consistent {m : Measure among n K} {A : Course}
    (h : ∀ d e p, Transformation d e p → ¬ p.Trivial → Goes A (m.score d p) (m.score e p))
    (ok : (match m.better with | .higher => A.falls | .lower => A.rises) = false) : m.Consistent := by
  intro d e p x y moved before after
  have := h d e p moved before.1
  rw [before.2, after.2] at this
  have rise := this.rise; have fall := this.fall
  rw [real_lt] at rise fall
  unfold merit; split <;> simp only [*] at ok <;> grind only

theorem Measure.nonNegative {m : Measure among n K} {A : Course}
    (h : ∀ d e p, Transformation d e p → ¬ p.Trivial → Goes A (m.score d p) (m.score e p))
    (ok : A.may Sign.negative = false := by decide +kernel) : m.NonNegative := by
  intro d p x scores
  have := (h d d p (fun _ _ _ => by grind only) scores.1).negative
  rw [scores.2, real_lt] at this; grind only
end Axiomatics
