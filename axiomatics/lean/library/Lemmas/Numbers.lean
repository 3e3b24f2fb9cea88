import Definitions
/-! Arithmetic with infinities and NaN, and what the operations on lists keep of any relation between two runs. -/
namespace Axiomatics
open Lean.Grind
variable {K : Type} [OrderedField K] {α β : Type}

theorem ofInt_zero : (ofInt 0 : K) = 0 := Ring.intCast_zero
theorem ofInt_one : (ofInt 1 : K) = 1 := Ring.intCast_one
theorem ofInt_add (a b : Int) : (ofInt (a + b) : K) = ofInt a + ofInt b := Ring.intCast_add a b
theorem ofInt_pos {a : Int} (h : 0 < a) : (0 : K) < ofInt a := OrderedRing.pos_intCast_of_pos a h
theorem ofInt_neg {a : Int} (h : a < 0) : (ofInt a : K) < 0 := OrderedRing.neg_intCast_of_neg a h
theorem le_of_squares {a b : K} (hb : 0 ≤ b) (h : a * a ≤ b * b) : a ≤ b := by
  refine LinearOrder.le_of_not_lt fun k => ?_
  have := OrderedRing.mul_lt_mul_of_pos_left k (Preorder.lt_of_le_of_lt hb k)
  have := OrderedRing.mul_le_mul_of_nonneg_left (Preorder.le_of_lt k) hb
  grind only

namespace Number
variable {x y z : Number K} {a b : K}

@[simp] theorem lt_def : x < y ↔ less x y = true := Iff.rfl
theorem real_lt : real a < real b ↔ a < b := by simp [less]
theorem neg_def : -x = match x with
    | real a => real (-a) | infinity => negInfinity | negInfinity => infinity | nan => nan := by cases x <;> rfl
theorem inv_def : x⁻¹ = match x with
    | real a => if 0 < a ∨ a < 0 then real a⁻¹ else infinity | nan => nan | _ => real 0 := by cases x <;> rfl
theorem add_def : x + y = match x, y with
    | real a, real b => real (a + b) | real _, y => y | x, real _ => x
    | infinity, infinity => infinity | negInfinity, negInfinity => negInfinity | _, _ => nan := by
  cases x <;> cases y <;> rfl

/-- The product of `y` and +∞. -/
def blown (y : Number K) : Number K := if real 0 < y then infinity else if y < real 0 then negInfinity else nan
theorem mul_def : x * y = match x, y with
    | real a, real b => real (a * b) | infinity, y | y, infinity => blown y
    | negInfinity, y | y, negInfinity => -blown y | _, _ => nan := by
  have (y : Number K) : -blown y = if real 0 < y then negInfinity else if y < real 0 then infinity else nan := by
    unfold blown; split; rfl; split <;> rfl
  cases x <;> cases y <;> first | rfl | exact (this _).symm

theorem lt_asymm (h : x < y) : ¬ y < x := by cases x <;> cases y <;> simp_all [less]; grind
theorem lt_irrefl (x : Number K) : ¬ x < x := fun h => lt_asymm h h
theorem not_nan (h : x < y) : x.isNan = false ∧ y.isNan = false := by
  cases x <;> cases y <;> first | exact ⟨rfl, rfl⟩ | cases h
theorem eq_of_not_lt (hx : x.isNan = false) (hy : y.isNan = false) (h : ¬ x < y) (k : ¬ y < x) : x = y := by
  cases x <;> cases y <;> simp_all [less, isNan]; grind
theorem lt_or_lt (h : x < z) (hy : y.isNan = false) : x < y ∨ y < z := by
  cases x <;> cases z <;> (try cases h) <;> cases y <;> simp_all [less, isNan]; grind
theorem neg_lt_neg : -x < -y ↔ y < x := by cases x <;> cases y <;> simp [neg_def, less]; grind
theorem neg_neg (x : Number K) : - -x = x := by cases x <;> simp [neg_def]; grind
theorem add_comm (x y : Number K) : x + y = y + x := by
  cases x <;> cases y <;> first | rfl | exact congrArg real (by grind)
theorem add_assoc (x y z : Number K) : x + y + z = x + (y + z) := by
  cases x <;> cases y <;> cases z <;> first | rfl | exact congrArg real (by grind)
theorem add_zero (x : Number K) : x + real 0 = x := by cases x <;> first | rfl | exact congrArg real (by grind)
theorem mul_comm (x y : Number K) : x * y = y * x := by
  cases x <;> cases y <;> first | rfl | exact congrArg real (by grind)
end Number

/-- Two lists of one length, whose elements are related place by place. -/
inductive All (R : α → α → Prop) : List α → List α → Prop
  | nil : All R [] []
  | cons {x x' l l'} : R x x' → All R l l' → All R (x :: l) (x' :: l')

structure Both (R : α → α → Prop) (S : β → β → Prop) (x x' : α × β) : Prop where
  fst : R x.1 x'.1
  snd : S x.2 x'.2

/-- What relates the elements of two empty lists. -/
inductive Never (x x' : α) : Prop
theorem Never.elim {x x' : α} {P : Prop} (h : Never x x') : P := nomatch h

def Keeps (R : α → α → Prop) (op : α → α → α) := ∀ {x x' y y'}, R x x' → R y y' → R (op x y) (op x' y')

variable {R R' : α → α → Prop} {S S' : β → β → Prop} {l l' m m' : List α}

theorem Both.pair {x x' y y'} (h : R x x') (k : S y y') : Both R S (x, y) (x', y') := ⟨h, k⟩
theorem Both.mono {x x'} (h : Both R S x x') (a : ∀ x x', R x x' → R' x x') (b : ∀ y y', S y y' → S' y y') :
    Both R' S' x x' := ⟨a _ _ h.fst, b _ _ h.snd⟩
theorem Both.eq {x x'} (h : Both R S x x') (a : ∀ x x', R x x' → x = x') (b : ∀ y y', S y y' → y = y') : x = x' :=
  Prod.ext (a _ _ h.fst) (b _ _ h.snd)
theorem of_same {x x' : α} (h : ∀ x, R x x) (e : x = x') : R x x' := e ▸ h x

theorem branch {c : Prop} {_ : Decidable c} {x x' y y' : α} (h : c → R x x') (k : ¬ c → R y y') :
    R (if c then x else y) (if c then x' else y') := by
  split
  · exact h ‹_›
  · exact k ‹_›

theorem branch_alike {c c' : Prop} {_ : Decidable c} {_ : Decidable c'} {x x' y y' : α} (e : c ↔ c')
    (h : R x x') (k : R y y') : R (if c then x else y) (if c' then x' else y') := by
  by_cases holds : c
  · rwa [if_pos holds, if_pos (e.1 holds)]
  · rwa [if_neg holds, if_neg (mt e.2 holds)]

theorem same₁ (op : α → β) {x x'} (h : x = x') : op x = op x' := h ▸ rfl
theorem same₂ {γ : Type} (op : α → β → γ) {x x' y y'} (h : x = x') (k : y = y') : op x y = op x' y' := h ▸ k ▸ rfl

namespace All
theorem same (h : ∀ x, R x x) : ∀ {l}, All R l l
  | [] => nil
  | _ :: _ => cons (h _) (same h)
theorem eq (h : All R l l') (k : ∀ x x', R x x' → x = x') : l = l' := by
  induction h with
  | nil => rfl
  | cons r _ rest => rw [k _ _ r, rest]
theorem mono (h : All R l l') (k : ∀ x x', R x x' → R' x x') : All R' l l' := by
  induction h with
  | nil => exact nil
  | cons r _ rest => exact cons (k _ _ r) rest
theorem length (h : All R l l') : l.length = l'.length := by induction h <;> simp_all
theorem count (h : All R l l') : count l = count l' := congrArg Int.ofNat h.length
theorem append (h : All R l l') (k : All R m m') : All R (l ++ m) (l' ++ m') := by
  induction h with
  | nil => exact k
  | cons r _ rest => exact cons r rest
theorem each {f f' : α → List β} (h : ∀ x ∈ l, All S (f x) (f' x)) : All S (l.flatMap f) (l.flatMap f') := by
  induction l with
  | nil => exact nil
  | cons x _ rest => exact append (h x (.head _)) (rest fun y hy => h y (.tail _ hy))
theorem flatMap {f f' : α → List β} (h : All R l l') (k : ∀ x x', R x x' → All S (f x) (f' x')) :
    All S (l.flatMap f) (l'.flatMap f') := by
  induction h with
  | nil => exact nil
  | cons r _ rest => exact append (k _ _ r) rest
theorem reverse (h : All R l l') : All R l.reverse l'.reverse := by
  induction h with
  | nil => exact nil
  | cons r _ rest => simpa using append rest (cons r nil)
theorem take (h : All R l l') (p : Nat) : All R (l.take p) (l'.take p) := by
  induction h generalizing p with
  | nil => simpa using nil
  | cons r _ rest => cases p; exact nil; exact cons r (rest _)
theorem drop (h : All R l l') (p : Nat) : All R (l.drop p) (l'.drop p) := by
  induction h generalizing p with
  | nil => simpa using nil
  | cons r others rest => cases p; exact cons r others; exact rest _
theorem slice {a a' b b'} (h : All R l l') (ha : a = a') (hb : b = b') : All R (slice l a b) (slice l' a' b') := by
  unfold Axiomatics.slice; rw [h.count, ha, hb]; exact (h.take _).drop _
theorem getD {z z'} (hz : R z z') (h : All R l l') (q : Nat) : R (l.getD q z) (l'.getD q z') := by
  induction h generalizing q with
  | nil => exact hz
  | cons r _ rest => cases q; exact r; exact rest _
theorem item {z z' p p'} (hz : R z z') (h : All R l l') (hp : p = p') : R (item z l p) (item z' l' p') := by
  unfold Axiomatics.item; rw [h.count, hp]; exact h.getD hz _
theorem foldl {f f' : β → α → β} {s s'} (h : All R l l') (start : S s s')
    (step : ∀ s s', S s s' → ∀ x x', R x x' → S (f s x) (f' s' x')) : S (l.foldl f s) (l'.foldl f' s') := by
  induction h generalizing s s' with
  | nil => exact start
  | cons r _ rest => exact rest (step _ _ start _ _ r)
theorem loop {f f' : β → α → β} {s s'} (start : S s s')
    (step : ∀ s s', S s s' → ∀ x ∈ l, S (f s x) (f' s' x)) : S (l.foldl f s) (l.foldl f' s') := by
  induction l generalizing s s' with
  | nil => exact start
  | cons x _ rest => exact rest (step _ _ start x (.head _)) fun _ _ h y hy => step _ _ h y (.tail _ hy)

variable {R : Number K → Number K → Prop} {l l' : List (Number K)}
theorem reduce {op} (zero : R (.real 0) (.real 0)) (keeps : Keeps R op) (h : All R l l') :
    R (reduce op l) (reduce op l') := by
  cases h with
  | nil => exact zero
  | cons r rest => exact rest.foldl r fun _ _ a _ _ b => keeps a b
theorem sum (zero : R (.real 0) (.real 0)) (keeps : Keeps R (· + ·)) (h : All R l l') : R (sum l) (sum l') := by
  induction h with
  | nil => exact zero
  | cons r _ rest => exact keeps r rest
theorem sorted {rule} (low : Keeps R (lesser rule)) (high : Keeps R (greater .nan)) (h : All R l l') :
    All R (sorted rule l) (sorted rule l') := by
  have inserted {m m'} (k : All R m m') : ∀ {x x'}, R x x' → All R (insert rule x m) (insert rule x' m') := by
    induction k with
    | nil => exact fun r => cons r nil
    | cons s _ rest => exact fun r => cons (low r s) (rest (high r s))
  induction h with
  | nil => exact nil
  | cons r _ rest => exact inserted rest r
theorem quantile {a b} (zero : R (.real 0) (.real 0)) (add : Keeps R (· + ·)) (h : All R l l')
    (ranked : All R (Axiomatics.sorted .nan l) (Axiomatics.sorted .nan l'))
    (weigh : ∀ {x x'} (w : K), 0 ≤ w → R x x' → R (.real w * x) (.real w * x')) : R (quantile a b l) (quantile a b l') := by
  have natural (m : Nat) : (0 : K) ≤ ofInt m := OrderedRing.nonneg_intCast_of_nonneg _ (Int.natCast_nonneg m)
  have share (m : Nat) : (0 : K) ≤ ofInt m / ofInt b :=
    Field.div_eq_mul_inv (α := K) _ _ ▸ OrderedRing.mul_nonneg (natural m) (Field.IsOrdered.inv_nonneg_iff.2 (natural b))
  unfold Axiomatics.quantile; rw [h.length]
  exact add (weigh _ (share _) (ranked.getD zero _)) (weigh _ (share _) (ranked.getD zero _))
end All
end Axiomatics
