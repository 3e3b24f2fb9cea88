import Lemmas.Directions
/-! Roots, exponentials and logarithms keep directions. -/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K] {A : Course} {x x' : Number K}

def Sign.sqrt : Sign → List Sign | .negInfinity | .neg => [.nan] | s => [s]
def Sign.exp : Sign → List Sign | .negInfinity => [.zero] | .neg | .zero => [.pos] | s => [s]
def Sign.log : Sign → List Sign | .negInfinity | .neg => [.nan] | .zero => [.negInfinity] | .pos => [.neg, .zero, .pos] | s => [s]
def Course.through (A : Course) (table : Sign → List Sign) : Course :=
  { A with signs := A.signs.flatMap fun s => (table s.1).flatMap fun t => (table s.2).map (t, ·) }

theorem Goes.increasing {f : Number K → Number K} {table} (signs : ∀ x, (f x).sign ∈ table x.sign)
    (order : ∀ {x y}, f x < f y → x < y) (h : Goes A x x') : Goes (A.through table) (f x) (f x') :=
  ⟨List.mem_flatMap.2 ⟨_, h.signs, List.mem_flatMap.2 ⟨_, signs x, List.mem_map_of_mem (signs x')⟩⟩,
    fun k => h.rise (order k), fun k => h.fall (order k)⟩

variable [Elementary K]

theorem Goes.sqrt (h : Goes A x x') : Goes (A.through Sign.sqrt) (sqrt x) (sqrt x') := by
  refine h.increasing (fun x => ?_) fun {x y} k => ?_
  · cases x <;> try exact .head _
    next a =>
      have := Elementary.sqrt_is a
      have : Elementary.sqrt a = 0 → Elementary.sqrt a * Elementary.sqrt a = 0 := fun e => by rw [e, Semiring.mul_zero]
      have := @OrderedRing.mul_pos K _ _ _ _ _ (Elementary.sqrt a) (Elementary.sqrt a)
      clear h; generalize Elementary.sqrt a * Elementary.sqrt a = square at *
      grind [Axiomatics.sqrt, Number.sign, Sign.sqrt]
  · clear h; cases x <;> cases y <;> simp only [Axiomatics.sqrt] at k <;> (try rfl) <;> (repeat' split at k) <;>
      first | exact Bool.noConfusion k | skip
    next a b ha hb =>
      have one := Elementary.sqrt_is a (LinearOrder.le_of_not_lt ha)
      have other := Elementary.sqrt_is b (LinearOrder.le_of_not_lt hb)
      refine real_lt.2 (LinearOrder.lt_of_not_le fun le => Preorder.not_ge_of_lt (real_lt.1 k) ?_)
      exact le_of_squares one.1 (by rwa [one.2, other.2])

theorem Goes.exp (h : Goes A x x') : Goes (A.through Sign.exp) (exp x) (exp x') := by
  refine h.increasing (fun x => ?_) fun {x y} k => ?_
  · cases x <;> try exact .head _
    next a => have := Elementary.exp_pos a; clear h; grind [Axiomatics.exp, Number.sign, Sign.exp]
    exact List.mem_singleton.2 (sign_zero rfl)
  · clear h; cases x <;> cases y <;> first | rfl | exact Bool.noConfusion k | skip
    next a b => have := Elementary.exp_le b a; have := real_lt.1 k; exact real_lt.2 (by grind only)
    next a => exact (Preorder.not_gt_of_lt (Elementary.exp_pos a) (real_lt.1 k)).elim
    exact (lt_irrefl _ k).elim

theorem Goes.log (h : Goes A x x') : Goes (A.through Sign.log) (log x) (log x') := by
  refine h.increasing (fun x => ?_) fun {x y} k => ?_
  · cases x <;> try exact .head _
    clear h; grind [Axiomatics.log, Number.sign, Sign.log]
  · clear h; cases x <;> cases y <;> simp only [Axiomatics.log] at k <;> (try rfl) <;> (repeat' split at k) <;>
      first | exact Bool.noConfusion k | refine real_lt.2 ?_
    next a b _ _ => have := Elementary.log_le b a; have := real_lt.1 k; grind only
    grind only
end Axiomatics
