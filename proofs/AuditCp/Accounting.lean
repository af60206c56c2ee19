/-! Signed progress along any path of models, with losses in any ordered field. -/

namespace AuditCp
open Std Lean.Grind

variable {K : Type} [Field K] {Model : Type}

/-- `f 0 + … + f (n - 1)`. -/
def total (f : Nat → K) : Nat → K
  | 0 => 0
  | n + 1 => total f n + f n

/-- The signed reward for the step from `path t` to `path (t + 1)`. -/
def reward (loss : Model → K) (path : Nat → Model) (t : Nat) : K :=
  loss (path t) - loss (path (t + 1))

/-- Theorem 1: the rewards add up to the first loss less the last. -/
theorem telescoping (loss : Model → K) (path : Nat → Model) (steps : Nat) :
    total (reward loss path) steps = loss (path 0) - loss (path steps) := by
  induction steps <;> grind [total, reward]

/-- `a, b, a, b, …` -/
def cycle (a b : Model) (t : Nat) : Model := if t % 2 = 0 then a else b

/-- Proposition 1, first half: whole cycles earn no signed reward. -/
theorem signed_cycle (loss : Model → K) (a b : Model) (cycles : Nat) :
    total (reward loss (cycle a b)) (2 * cycles) = 0 := by
  grind [telescoping, cycle]

variable [LE K] [LT K] [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K]

/-- Theorem 1: a loss that is bounded below pays a finite amount, however long the path. -/
theorem finite_budget (loss : Model → K) (path : Nat → Model) (steps : Nat) (floor : K)
    (above : floor ≤ loss (path steps)) :
    total (reward loss path) steps ≤ loss (path 0) - floor := by
  grind [telescoping]

/-- The panel's loss for `model` is within `Δ` of its true loss. -/
def Within (Δ : K) (panel truth : Model → K) (model : Model) : Prop :=
  panel model - truth model ≤ Δ ∧ truth model - panel model ≤ Δ

/-- Theorem 2. The panel need only be accurate at the path's two ends. -/
theorem panel_budget (panel truth : Model → K) (path : Nat → Model) (steps : Nat) (Δ : K)
    (first : Within Δ panel truth (path 0)) (last : Within Δ panel truth (path steps)) :
    total (reward panel path) steps ≤ truth (path 0) - truth (path steps) + 2 * Δ := by
  grind [telescoping, Within]

/-- Appendix A.2: a model whose losses are within `ε` of a representative's deviates `2ε` more. -/
theorem covered_deviation (panel truth : Model → K) (model near : Model) (Δ ε : K)
    (accurate : Within Δ panel truth near)
    (onPanel : Within ε panel (fun _ => panel near) model)
    (inTruth : Within ε truth (fun _ => truth near) model) :
    Within (Δ + 2 * ε) panel truth model := by
  grind [Within]

open Classical in
/-- A reward that never charges a regression. -/
noncomputable def clipped (loss : Model → K) (path : Nat → Model) (t : Nat) : K :=
  if 0 ≤ reward loss path t then reward loss path t else 0

attribute [local instance] Semiring.natCast

/-- Proposition 1, second half: clipped reward pays for every cycle. -/
theorem clipped_cycle (loss : Model → K) (a b : Model) (worse : loss a < loss b) (cycles : Nat) :
    total (clipped loss (cycle a b)) (2 * cycles) = (cycles : K) * (loss b - loss a) := by
  induction cycles with
  | zero => grind [total]
  | succ k earlier =>
    have forget : clipped loss (cycle a b) (2 * k) = 0 := by grind [clipped, reward, cycle]
    have relearn : clipped loss (cycle a b) (2 * k + 1) = loss b - loss a := by
      grind [clipped, reward, cycle]
    rw [show 2 * (k + 1) = 2 * k + 1 + 1 by omega, total, total, earlier, forget, relearn]
    grind

end AuditCp
