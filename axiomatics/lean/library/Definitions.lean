/-!
All that a reader must trust, beside Lean and the statement of each theorem.
The files in `Lemmas` hold only proofs, and need not be read.
-/
namespace Axiomatics
open Lean.Grind Std

/-- A linearly ordered field, such as the rationals or the reals. -/
class OrderedField (K : Type) extends Field K, LE K, LT K, LawfulOrderLT K, IsLinearOrder K, OrderedRing K where
  decidableLE : DecidableLE K
attribute [reducible, instance] OrderedField.decidableLE
instance : OrderedField Rat := { decidableLE := inferInstance }

inductive Domain | positive | metric deriving DecidableEq
variable {K : Type} [OrderedField K] {n : Nat} {among : Domain} {α : Type}
instance : DecidableLT K := fun a b => decidable_of_iff (¬ b ≤ a) (by grind)

/-- A whole number as an element of the field. -/
def ofInt (m : Int) : K := Ring.intCast.intCast m

/-! ## Distances and partitions of the points 0, …, n - 1 -/

structure Positive (K : Type) [OrderedField K] where
  val : K
  pos : 0 < val

structure Distance (among : Domain) (n : Nat) (K : Type) [OrderedField K] where
  of : Fin n → Fin n → K
  self : ∀ i, of i i = 0
  symm : ∀ i j, of i j = of j i
  pos : ∀ i j, i ≠ j → 0 < of i j
  triangle : among = .metric → ∀ i j k, of i k ≤ of i j + of j k

/-- All distances times `c`, which is positive wherever this is used. -/
def Distance.scaled (c : K) (d : Distance among n K) : Distance among n K :=
  if h : 0 < c then
    { of := fun i j => c * d.of i j
      self := by grind [d.self]
      symm := fun i j => by rw [d.symm]
      pos := fun i j ne => OrderedRing.mul_pos h (d.pos i j ne)
      triangle := fun m i j k => by
        grind [OrderedRing.mul_le_mul_of_nonneg_left (d.triangle m i j k) (Preorder.le_of_lt h)] }
  else d

/-- A partition, given by the first point of each point's cluster. -/
structure Partition (n : Nat) where
  first : Fin n → Fin n
  first_le : ∀ i, first i ≤ i
  first_first : ∀ i, first (first i) = first i

namespace Partition
abbrev Together (p : Partition n) (i j : Fin n) := p.first i = p.first j
abbrev Refines (p q : Partition n) := ∀ i j, p.Together i j → q.Together i j
abbrev Trivial (p : Partition n) := (∀ i j, i ≠ j → p.Together i j) ∨ (∀ i j, i ≠ j → ¬ p.Together i j)
def firsts (p : Partition n) : List (Fin n) := (List.finRange n).filter fun i => p.first i = i
/-- The number of clusters. -/
def size (p : Partition n) : Int := p.firsts.length
end Partition

/-- From `d` to `e`, no distance within a cluster of `p` grows, and none between clusters shrinks. -/
abbrev Transformation (d e : Distance among n K) (p : Partition n) :=
  ∀ i j, i ≠ j → (p.Together i j → e.of i j ≤ d.of i j) ∧ (¬ p.Together i j → d.of i j ≤ e.of i j)

/-! ## Clustering functions, and the other words of proof scripts -/

abbrev Clustering (among : Domain) (n : Nat) (K : Type) [OrderedField K] := Distance among n K → Partition n

namespace Clustering
variable (f : Clustering among n K)
def ScaleInvariant := ∀ (d : Distance among n K) (c : Positive K), f (d.scaled c.val) = f d
def Rich := ∀ p, ∃ d, f d = p
def Consistent := ∀ d e, Transformation d e (f d) → f e = f d
def RefinementConsistent := ∀ d e, Transformation d e (f d) → (f e).Refines (f d)
end Clustering

/-- A number of clusters, from 1 to `n`. -/
structure Count (n : Nat) where
  val : Nat
  bounds : 1 ≤ val ∧ val ≤ n
open Classical in
noncomputable def either (c : Prop) (ifSo ifNot : K) : K := if c then ifSo else ifNot
def overPoints (term : Fin n → K) : K := (List.finRange n).foldr (term · + ·) 0
/-- Each pair of distinct points counts once, with the mean of its two terms. -/
def overPairs (term : Fin n → Fin n → K) : K :=
  overPoints (fun i => overPoints fun j => if i = j then 0 else term i j) / 2

/-! ## The numbers that code computes with: exact, with NumPy's infinities and NaN -/

inductive Number (K : Type) | real (x : K) | infinity | negInfinity | nan

namespace Number
def less : Number K → Number K → Bool
  | real a, real b => a < b
  | negInfinity, real _ | negInfinity, infinity | real _, infinity => true
  | _, _ => false
def isNan : Number K → Bool | nan => true | _ => false
instance : LT (Number K) := ⟨fun x y => less x y⟩
instance : DecidableLT (Number K) := fun x y => inferInstanceAs (Decidable (less x y))
abbrev AtMost (x y : Number K) := ¬ y < x ∧ ¬ x.isNan ∧ ¬ y.isNan
abbrev Equal (x y : Number K) := AtMost x y ∧ AtMost y x

instance : Neg (Number K) where
  neg | real a => real (-a) | infinity => negInfinity | negInfinity => infinity | nan => nan
instance : Inv (Number K) where
  inv | real a => if 0 < a ∨ a < 0 then real a⁻¹ else infinity | nan => nan | _ => real 0
instance : Add (Number K) where
  add | real a, real b => real (a + b)
      | real _, y => y | x, real _ => x
      | infinity, infinity => infinity | negInfinity, negInfinity => negInfinity | _, _ => nan
instance : Mul (Number K) where
  mul | real a, real b => real (a * b)
      | infinity, y | y, infinity => if real 0 < y then infinity else if y < real 0 then negInfinity else nan
      | negInfinity, y | y, negInfinity => if real 0 < y then negInfinity else if y < real 0 then infinity else nan
      | _, _ => nan
instance : Sub (Number K) := ⟨fun x y => x + -y⟩
instance : Div (Number K) := ⟨fun x y => x * y⁻¹⟩
end Number

/-! ## The words of a measure's formula. Where Python would raise an error, they give 0 or another filler. -/

def whole (m : Int) : Number K := .real (ofInt m)
def upto (m : Int) : List Int := (List.range m.toNat).map Int.ofNat
def count (l : List α) : Int := l.length
def rank [BEq α] (l : List α) (x : α) : Int := l.idxOf x
def place (size p : Int) : Nat := (if p < 0 then p + size else p).toNat
/-- `l[p]` and `l[start:stop]`, as in Python. -/
def item (filler : α) (l : List α) (p : Int) : α := l.getD (place (count l) p) filler
def slice (l : List α) (start stop : Int) : List α := (l.take (place (count l) stop)).drop (place (count l) start)

def point? (n : Nat) (i : Int) : Option (Fin n) := if h : 0 ≤ i ∧ i < n then some ⟨i.toNat, by omega⟩ else none
def Distance.at (d : Distance among n K) (i j : Int) : Number K :=
  match point? n i, point? n j with | some i, some j => .real (d.of i j) | _, _ => .real 0
/-- Clusters are numbered from 0, in the order of their first points. -/
def Partition.label (p : Partition n) (i : Int) : Int :=
  match point? n i with | some i => p.firsts.idxOf (p.first i) | none => 0
/-- All ways to take one point from each cluster. -/
def Partition.choices (p : Partition n) : List (List Int) :=
  (upto p.size).foldr (fun c rest => ((upto n).filter (p.label · = c)).flatMap fun i => rest.map (i :: ·)) [[]]

/-- What the lesser of two is if one is NaN: the first (as in Python), the last, NaN (NumPy), or the other. -/
inductive AtNan | first | last | nan | other deriving DecidableEq
def lesser (rule : AtNan) (x y : Number K) : Number K :=
  if y < x then y else if x < y then x else
  match rule with | .first => x | .last => y | .nan => if x.isNan then x else y | .other => if x.isNan then y else x
def greater (rule : AtNan) (x y : Number K) : Number K := -lesser rule (-x) (-y)
def reduce (op : Number K → Number K → Number K) : List (Number K) → Number K
  | [] => .real 0
  | x :: rest => rest.foldl op x
def least (rule : AtNan) (l : List (Number K)) := reduce (lesser rule) l
def greatest (rule : AtNan) (l : List (Number K)) := reduce (greater rule) l
def sum (l : List (Number K)) : Number K := l.foldr (· + ·) (.real 0)
def mean (l : List (Number K)) : Number K := sum l / whole (count l)
/-- Where `x` first stands in the list. -/
def position (l : List (Number K)) (x : Number K) : Int := l.findIdx fun y => x.Equal y ∨ (x.isNan ∧ y.isNan)
def insert (rule : AtNan) (x : Number K) : List (Number K) → List (Number K)
  | [] => [x]
  | y :: rest => lesser rule x y :: insert rule (greater .nan x y) rest
/-- In increasing order. By the rule `other` NaNs go last, and by `nan` one of them spoils the whole list. -/
def sorted (rule : AtNan) (l : List (Number K)) := l.foldr (insert rule) []
/-- The quantile at the share `a / b`, by linear interpolation. -/
def quantile (a b : Nat) (l : List (Number K)) : Number K :=
  let steps := a * (l.length - 1)
  let part (weight place : Nat) := .real (ofInt weight / ofInt b) * (sorted .nan l).getD place (.real 0)
  part (b - steps % b) (steps / b) + part (steps % b) ((steps + b - 1) / b)

/-- The positions of the elements in increasing order, with NaNs last. Of two equal ones the earlier comes first. -/
def argsorted (l : List (Number K)) : List Int :=
  let before (i j : Int) : Bool := item .nan l i < item .nan l j ∨ (¬ (item .nan l i).isNan ∧ (item .nan l j).isNan)
  (upto (count l)).foldr (fun i rest => rest.filter (before · i) ++ i :: rest.filter (!before · i)) []

/-- Three functions that the reals have, with all that proofs use of them. -/
class Elementary (K : Type) [OrderedField K] where
  (sqrt exp log : K → K)
  sqrt_is : ∀ a, 0 ≤ a → 0 ≤ sqrt a ∧ sqrt a * sqrt a = a
  exp_pos : ∀ a, 0 < exp a
  exp_le : ∀ a b, a ≤ b → exp a ≤ exp b
  log_le : ∀ a b, 0 < a → a ≤ b → log a ≤ log b
def sqrt [Elementary K] : Number K → Number K
  | .real a => if a < 0 then .nan else .real (Elementary.sqrt a) | .infinity => .infinity | _ => .nan
def exp [Elementary K] : Number K → Number K
  | .real a => .real (Elementary.exp a) | .negInfinity => .real 0 | x => x
def log [Elementary K] : Number K → Number K
  | .real a => if 0 < a then .real (Elementary.log a) else if a < 0 then .nan else .negInfinity
  | .infinity => .infinity | _ => .nan

/-! ## Quality measures -/

inductive Better | higher | lower
structure Measure (among : Domain) (n : Nat) (K : Type) [OrderedField K] where
  better : Better
  score : Distance among n K → Partition n → Number K

namespace Measure
variable (m : Measure among n K)
/-- The partition is not trivial, and its score is the finite number `x`. -/
def Scores (d : Distance among n K) (p : Partition n) (x : K) := ¬ p.Trivial ∧ m.score d p = .real x
def value (d : Distance among n K) (p : Partition n) : K := match m.score d p with | .real x => x | _ => 0
def Defined (d : Distance among n K) (p : Partition n) := m.Scores d p (m.value d p)
def merit (x : K) : K := match m.better with | .higher => x | .lower => -x

def ScaleInvariant := ∀ d p (c : Positive K) x y, m.Scores d p x → m.Scores (d.scaled c.val) p y → y = x
/-- For code that also reads coordinates, `X point axis`. They are multiplied with the distances. -/
def ScaleInvariantWithPoints (m : (Int → Int → K) → Measure among n K) := ∀ X d p (c : Positive K) x y,
  (m X).Scores d p x → (m fun i a => c.val * X i a).Scores (d.scaled c.val) p y → y = x
def Consistent := ∀ d e p x y, Transformation d e p → m.Scores d p x → m.Scores e p y → m.merit x ≤ m.merit y
def NonNegative := ∀ d p x, m.Scores d p x → 0 ≤ x
def IsomorphismInvariant := ∀ d e p q (new : Fin n → Fin n) x y, (∀ i j, new i = new j → i = j) →
  (∀ i j, e.of (new i) (new j) = d.of i j ∧ (q.Together (new i) (new j) ↔ p.Together i j)) →
  m.Scores d p x → m.Scores e q y → y = x
/-- A partition that has a non-trivial rival has one that scores strictly better. -/
def Prefers (Rival : Partition n → Partition n → Prop) := ∀ d p x, m.Scores d p x →
  (∃ q, Rival q p ∧ ¬ q.Trivial) → ∃ q y, Rival q p ∧ m.Scores d q y ∧ m.merit x < m.merit y
def RefinementPreferring := m.Prefers fun q p => q.Refines p ∧ ¬ p.Refines q
def CoarseningPreferring := m.Prefers fun q p => p.Refines q ∧ ¬ q.Refines p
end Measure
end Axiomatics
