import Lemmas.Directions
/-!
The sum of m values less that of the m least of them and some others, as in the C-index. It is the least, over all
thresholds, of how far the m lie above the threshold and the others below it, and so moves as they do.
-/
namespace Axiomatics
open Lean.Grind Number
variable {K : Type} [OrderedField K]

def total (f : K → K) (l : List K) : K := l.foldr (f · + ·) 0
def above (t x : K) : K := if x ≤ t then 0 else x - t
def cost (high low : List K) (t : K) : K := total (above t) high + total (above · t) low
def IsGain (high low : List K) (g : K) := (∀ t, g ≤ cost high low t) ∧ ∃ t, g = cost high low t

section total
variable {f g : K → K} {l m : List K}
theorem total_append : total f (l ++ m) = total f l + total f m := by
  induction l <;> simp only [total, List.nil_append, List.cons_append, List.foldr] at * <;> grind only
theorem total_perm (h : l.Perm m) : total f l = total f m := h.foldr_eq' (by grind only) 0
theorem total_le (h : ∀ x ∈ l, f x ≤ g x) : total f l ≤ total g l := by
  induction l with
  | nil => exact Std.le_refl _
  | cons x l rest =>
    have := rest fun y k => h y (.tail _ k); have := h x (.head _); clear h rest; simp only [total, List.foldr] at *; grind only
theorem total_zero : total (fun _ => 0) l = 0 := by induction l <;> simp only [total, List.foldr] at *; grind only
theorem total_above (t : K) (h : l.length = m.length) :
    total (above t) l - total (above · t) l - total id l = total (above t) m - total (above · t) m - total id m := by
  induction l generalizing m with
  | nil => cases m; rfl; cases h
  | cons x l rest =>
    have gap (z : K) : above t z - above z t = z - t := by clear rest; grind only [above]
    cases m with
    | nil => cases h
    | cons y m =>
      have a := rest (Nat.succ.inj h); have b := gap x; have c := gap y
      have step (F : K → K) (z : K) (r : List K) : total F (z :: r) = F z + total F r := rfl
      simp only [step, id]; clear rest h gap step; grind -ring only
theorem total_nonneg (h : ∀ x, 0 ≤ f x) : 0 ≤ total f l := total_zero (l := l) ▸ total_le fun x _ => h x
theorem above_nonneg (t x : K) : 0 ≤ above t x := by grind only [above]
theorem sum_real (l : List K) : sum (l.map real) = real (total id l) := by
  induction l with
  | nil => rfl
  | cons x _ rest => exact congrArg (real x + ·) rest
end total

theorem is_gain {high low front back : List K} (same : (front ++ back).Perm (high ++ low))
    (ordered : (front ++ back).Pairwise (· ≤ ·)) (size : front.length = high.length) :
    IsGain high low (total id high - total id front) := by
  have slack (t : K) : cost high low t = total id high - total id front + cost front back t := by
    have a := total_perm (f := (above · t)) same; have b := total_above t size
    simp only [total_append, cost] at a b ⊢; clear same ordered; grind -ring only
  refine ⟨fun t => ?_, ?_⟩
  · have := total_nonneg (l := front) (above_nonneg t); have := total_nonneg (l := back) (above_nonneg · t)
    rw [slack, cost]; clear slack; grind only
  have ⟨t, before, after⟩ : ∃ t, (∀ x ∈ front, x ≤ t) ∧ ∀ y ∈ back, t ≤ y := by
    clear same size slack
    induction front with
    | nil =>
      cases back with
      | nil => exact ⟨0, nofun, nofun⟩
      | cons y _ => exact ⟨y, nofun, List.forall_mem_cons.2 ⟨Std.le_refl y, (List.pairwise_cons.1 ordered).1⟩⟩
    | cons x front rest =>
      have ⟨least, others⟩ := List.pairwise_cons.1 ordered
      have ⟨t, a, b⟩ := rest others
      rcases Std.le_total (a := x) (b := t) with k | k
      · exact ⟨t, List.forall_mem_cons.2 ⟨k, a⟩, b⟩
      · exact ⟨x, List.forall_mem_cons.2 ⟨Std.le_refl x, fun y m => Std.le_trans (a y m) k⟩,
          fun y m => least y (List.mem_append_right _ m)⟩
  have a := total_le (l := front) (f := above t) (g := fun _ => 0) fun x k => Std.le_of_eq (if_pos (before x k))
  have b := total_le (l := back) (f := (above · t)) (g := fun _ => 0) fun y k => Std.le_of_eq (if_pos (after y k))
  have := total_nonneg (l := front) (above_nonneg t); have := total_nonneg (l := back) (above_nonneg · t)
  rw [total_zero] at a b
  exact ⟨t, by rw [slack, cost]; clear slack before after; grind only⟩

theorem sorted_real (l : List K) : ∃ s : List K, sorted .other (l.map real) = s.map real ∧ s.Perm l ∧ s.Pairwise (· ≤ ·) := by
  have two (x y : K) : ∃ u v, lesser .other (real x) (real y) = real u ∧ greater .nan (real x) (real y) = real v ∧
      u ≤ v ∧ ((u = x ∧ v = y) ∨ (u = y ∧ v = x)) := by
    simp only [greater, lesser, Number.neg_lt_neg, real_lt]
    rcases LinearOrder.trichotomy x y with k | rfl | k
    · exact ⟨x, y, by simp [k, Preorder.not_gt_of_lt k, Number.neg_neg, Preorder.le_of_lt k]⟩
    · exact ⟨x, x, by simp [Number.neg_neg]⟩
    · exact ⟨y, x, by simp [k, Preorder.not_gt_of_lt k, Number.neg_neg, Preorder.le_of_lt k]⟩
  have inserted (s : List K) (h : s.Pairwise (· ≤ ·)) (x : K) :
      ∃ r : List K, insert .other (real x) (s.map real) = r.map real ∧ r.Perm (x :: s) ∧ r.Pairwise (· ≤ ·) := by
    induction s generalizing x with
    | nil => exact ⟨[x], rfl, .refl _, by simp⟩
    | cons y s rest =>
      have ⟨least, others⟩ := List.pairwise_cons.1 h
      have ⟨u, v, low, high, le, are⟩ := two x y
      have ⟨r, eq, same, ordered⟩ := rest others v
      have uy : u ≤ y := are.elim (fun k => k.2 ▸ le) fun k => Std.le_of_eq k.1
      refine ⟨u :: r, by simp only [List.map_cons, insert, low, high, eq], (same.cons u).trans ?_, .cons ?_ ordered⟩
      · rcases are with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩; exact .refl _; exact .swap _ _ _
      · exact fun z k => (List.mem_cons.1 (same.mem_iff.1 k)).elim (· ▸ le) fun m => Std.le_trans uy (least z m)
  induction l with
  | nil => exact ⟨[], rfl, .nil, .nil⟩
  | cons x l rest =>
    have ⟨s, eq, same, ordered⟩ := rest
    have ⟨r, is, moved, kept⟩ := inserted s ordered x
    exact ⟨r, (congrArg (insert .other (real x)) eq).trans is, moved.trans (same.cons x), kept⟩

/-- `x` is the gain of trading, if the lists hold finite numbers. -/
def Gain (high low : List (Number K)) (x : Number K) :=
  ∀ h l : List K, high = h.map real → low = l.map real → ∃ g, x = real g ∧ IsGain h l g

section forms
variable {own others both : List (Number K)} {m : Int}

theorem Gain.of_sorted {high low : List (Number K)} {x : List (Number K) → Number K}
    (joined : both = high ++ low ∨ both = low ++ high)
    (value : ∀ h l front back : List K, high = h.map real → low = l.map real → front.length = h.length →
      back.length = l.length → total id front + total id back = total id h + total id l →
      x ((front ++ back).map real) = real (total id h - total id front)) : Gain high low (x (sorted .other both)) := by
  intro h l eh el
  have ⟨all, eq, mixed⟩ : ∃ all : List K, both = all.map real ∧ all.Perm (h ++ l) :=
    joined.elim (fun k => ⟨h ++ l, by simp [k, eh, el], .refl _⟩) fun k => ⟨l ++ h, by simp [k, eh, el], List.perm_append_comm⟩
  obtain ⟨s, is, same, ordered⟩ := sorted_real all
  have size := (same.trans mixed).length_eq
  rw [← s.take_append_drop h.length] at is same ordered
  have front : (s.take h.length).length = h.length := by simp at size ⊢; omega
  exact ⟨_, eq ▸ is ▸ value h l _ _ eh el front (by simp at size ⊢; omega)
    (by simpa only [total_append] using total_perm (f := id) (same.trans mixed)), is_gain (same.trans mixed) ordered front⟩

theorem slice_front {α} (a b : List α) (size : m = a.length) : slice (a ++ b) 0 m = a := by
  simp [slice, place, size, Int.not_lt.2 (Int.natCast_nonneg _)]
theorem slice_back {α} (a b : List α) (size : m = b.length) (some : 0 < m) : slice (a ++ b) (0 - m) (count (a ++ b)) = b := by
  have start : place (count (a ++ b)) (0 - m) = a.length := by simp only [place, count, List.length_append]; omega
  have stop : place (count (a ++ b)) (count (a ++ b)) = (a ++ b).length := by simp only [place, count]; omega
  rw [slice, start, stop, List.take_length, List.drop_left]

theorem Gain.front (joined : both = own ++ others ∨ both = others ++ own) (size : m = count own) :
    Gain own others (sum own - sum (slice (sorted .other both) 0 m)) :=
  of_sorted (x := fun s => sum own - sum (slice s 0 m)) joined fun h l front back eh _ first _ _ => by
    rw [List.map_append, slice_front _ _ (by simp [size, eh, count, first]), eh, sum_real, sum_real]
    exact congrArg real (by grind only)
theorem Gain.reversed (joined : both = own ++ others ∨ both = others ++ own) (size : m = count own) :
    Gain others own (sum (slice (sorted .other both).reverse 0 m) - sum own) :=
  of_sorted (x := fun s => sum (slice s.reverse 0 m) - sum own) joined.symm fun h l front back _ el _ last sums => by
    rw [List.map_append, List.reverse_append, slice_front _ _ (by simp [size, el, count, last]), el, ← List.map_reverse,
      sum_real, sum_real, total_perm back.reverse_perm]
    exact congrArg real (by grind only)
theorem Gain.back (joined : both = own ++ others ∨ both = others ++ own) (size : m = count own) (some : 0 < m) :
    Gain others own (sum (slice (sorted .other both) (0 - m) (count (sorted .other both))) - sum own) :=
  of_sorted (x := fun s => sum (slice s (0 - m) (count s)) - sum own) joined.symm fun h l front back _ el _ last sums => by
    rw [List.map_append, slice_back _ _ (by simp [size, el, count, last]) some, el, sum_real, sum_real]
    exact congrArg real (by grind only)
end forms

def Course.shrinking : Course := ⟨Course.natural.signs, false, true⟩
def Course.growing : Course := ⟨Course.natural.signs, true, false⟩
def Course.gain (rises falls : Bool) : Course := ⟨[(.zero, .zero), (.zero, .pos), (.pos, .zero), (.pos, .pos)], rises, falls⟩

namespace Goes
variable {own own' others others' both both' : List (Number K)} {m : Int} {x x' : Number K}

theorem reals {r f} {l l' : List (Number K)} (h : All (Goes ⟨Course.natural.signs, r, f⟩) l l') : ∃ a a' : List K,
    l = a.map real ∧ l' = a'.map real ∧ All (fun u v => (r = false → v ≤ u) ∧ (f = false → u ≤ v)) a a' := by
  have finite {y : Number K} (k : y.sign = .zero ∨ y.sign = .pos) : ∃ u, y = real u := by
    cases y <;> first | exact ⟨_, rfl⟩ | simp [Number.sign] at k
  induction h with
  | nil => exact ⟨[], [], rfl, rfl, .nil⟩
  | @cons y y' _ _ goes _ rest =>
    obtain ⟨a, a', rfl, rfl, all⟩ := rest
    have signs := goes.signs; simp only [Course.natural, List.mem_cons, Prod.mk.injEq, List.not_mem_nil, or_false] at signs
    obtain ⟨u, rfl⟩ := finite (signs.imp (·.1) (·.1)); obtain ⟨v, rfl⟩ := finite (signs.imp (·.2) (·.2))
    have rise := goes.rise; have fall := goes.fall; simp only [real_lt] at rise fall
    exact ⟨u :: a, v :: a', rfl, rfl, .cons (by clear finite signs; grind only) all⟩

theorem traded {r f} {high high' low low' : List (Number K)} (h : All (Goes ⟨Course.natural.signs, r, f⟩) high high')
    (k : All (Goes ⟨Course.natural.signs, f, r⟩) low low') (before : Gain high low x) (after : Gain high' low' x') :
    Goes (.gain r f) x x' := by
  obtain ⟨a, a', ea, ea', ha⟩ := reals h; obtain ⟨b, b', eb, eb', hb⟩ := reals k
  obtain ⟨g, rfl, least, t, attained⟩ := before a b ea eb; obtain ⟨g', rfl, least', t', attained'⟩ := after a' b' ea' eb'
  have summed {R : K → K → Prop} {l l'} (all : All R l l') (F : K → K) :
      ((∀ u v, R u v → F u ≤ F v) → total F l ≤ total F l') ∧ ((∀ u v, R u v → F v ≤ F u) → total F l' ≤ total F l) := by
    induction all with
    | nil => exact ⟨fun _ => Std.le_refl _, fun _ => Std.le_refl _⟩
    | cons s _ rest => exact ⟨fun e => OrderedAdd.add_le_add (e _ _ s) (rest.1 e), fun e => OrderedAdd.add_le_add (e _ _ s) (rest.2 e)⟩
  have up {t u v : K} (le : u ≤ v) : above t u ≤ above t v ∧ above v t ≤ above u t := by
    clear summed least least'; grind only [above]
  have sign (p q : List K) (t : K) : (real (cost p q t)).sign = .zero ∨ (real (cost p q t)).sign = .pos := by
    have := OrderedAdd.add_le_add (total_nonneg (l := p) (above_nonneg t)) (total_nonneg (l := q) (above_nonneg · t))
    rw [Semiring.add_zero] at this
    exact (PartialOrder.le_iff_lt_or_eq.1 this).symm.imp (sign_zero ·.symm) sign_pos
  refine ⟨?_, fun lt => Bool.of_not_eq_false fun no => ?_, fun lt => Bool.of_not_eq_false fun no => ?_⟩
  · rw [attained, attained']; rcases sign a b t with e | e <;> rcases sign a' b' t' with e' | e' <;> simp [e, e', Course.gain]
  · exact Preorder.not_ge_of_lt (real_lt.1 lt) (attained ▸ Std.le_trans (least' t) (OrderedAdd.add_le_add
      ((summed ha _).2 fun _ _ s => (up (s.1 no)).1) ((summed hb _).2 fun _ _ s => (up (s.2 no)).2)))
  · exact Preorder.not_ge_of_lt (real_lt.1 lt) (attained' ▸ Std.le_trans (least t') (OrderedAdd.add_le_add
      ((summed ha _).1 fun _ _ s => (up (s.2 no)).1) ((summed hb _).1 fun _ _ s => (up (s.1 no)).2)))

variable (h : All (Goes .shrinking) own own') (k : All (Goes .growing) others others') (size : m = count own)
  (joined : (both = own ++ others ∧ both' = own' ++ others') ∨ (both = others ++ own ∧ both' = others' ++ own'))
include h k size joined

theorem over_front : Goes (.gain false true) (Axiomatics.sum own - Axiomatics.sum (slice (Axiomatics.sorted .other both) 0 m))
    (Axiomatics.sum own' - Axiomatics.sum (slice (Axiomatics.sorted .other both') 0 m)) :=
  traded h k (.front (joined.imp (·.1) (·.1)) size) (.front (joined.imp (·.2) (·.2)) (h.count ▸ size))
theorem under_reversed : Goes (.gain true false)
    (Axiomatics.sum (slice (Axiomatics.sorted .other both).reverse 0 m) - Axiomatics.sum own)
    (Axiomatics.sum (slice (Axiomatics.sorted .other both').reverse 0 m) - Axiomatics.sum own') :=
  traded k h (.reversed (joined.imp (·.1) (·.1)) size) (.reversed (joined.imp (·.2) (·.2)) (h.count ▸ size))
/-- If there is nothing to trade, `l[-0:]` is the whole list, which rises too. -/
theorem under_back : Goes (.gain true false)
    (Axiomatics.sum (slice (Axiomatics.sorted .other both) (0 - m) (count (Axiomatics.sorted .other both))) - Axiomatics.sum own)
    (Axiomatics.sum (slice (Axiomatics.sorted .other both') (0 - m) (count (Axiomatics.sorted .other both'))) - Axiomatics.sum own') := by
  by_cases some : 0 < m
  · exact traded k h (.back (joined.imp (·.1) (·.1)) size some) (.back (joined.imp (·.2) (·.2)) (h.count ▸ size) some)
  cases h
  · obtain ⟨rfl, rfl⟩ : both = others ∧ both' = others' := by simpa using joined
    have ranked := sorted (rule := .other) k
    exact to _ (sub (sum (ranked.slice rfl ranked.count)) zero)
  · simp [size, count] at some
end Goes
end Axiomatics
