import AuditCp.Accounting

/-! Gibbs' inequality and the entropy floor, for finitely many inputs and labels. -/

namespace AuditCp
open Std Lean.Grind

variable {K : Type} [Field K] [LE K] [LT K]

/-- All that is used of the natural logarithm. What it returns at zero does not matter. -/
structure Logarithm (K : Type) [Field K] [LE K] [LT K] where
  log : K → K
  log_mul : ∀ x y, 0 < x → 0 < y → log (x * y) = log x + log y
  log_le : ∀ x, 0 < x → log x ≤ x - 1

/-- Probabilities of the outcomes `0, …, size - 1`. -/
structure Distribution (K : Type) [Field K] [LE K] (size : Nat) where
  mass : Nat → K
  nonneg : ∀ i, i < size → 0 ≤ mass i
  total_one : total mass size = 1

variable {inputs labels : Nat}

/-- `guess` rules out nothing that can happen. Otherwise its log loss is infinite. -/
def Allows (truth guess : Distribution K labels) : Prop :=
  ∀ y, y < labels → 0 < truth.mass y → 0 < guess.mass y

/-- The expected log loss of `guess`. With `guess = truth` it is the entropy. -/
def crossEntropy (ln : Logarithm K) (truth guess : Distribution K labels) : K :=
  total (fun y => -(truth.mass y * ln.log (guess.mass y))) labels

/-- Cross-entropy averaged over inputs. With `guess = truth` it is H(Y | X). -/
def risk (ln : Logarithm K) (input : Distribution K inputs)
    (truth guess : Nat → Distribution K labels) : K :=
  total (fun x => input.mass x * crossEntropy ln (truth x) (guess x)) inputs

omit [LE K] [LT K] in
theorem total_add (f g : Nat → K) (n : Nat) :
    total (fun i => f i + g i) n = total f n + total g n := by
  induction n <;> grind [total]

variable [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K]

theorem total_le (f g : Nat → K) (n : Nat) (each : ∀ i, i < n → f i ≤ g i) :
    total f n ≤ total g n := by
  induction n with
  | zero => grind [total]
  | succ n earlier =>
    have := earlier fun i _ => each i (by omega)
    have := each n (by omega)
    grind [total]

/-- One label's share of Gibbs' inequality, from `log (p / q) ≤ p / q - 1`. -/
theorem gibbs_term (ln : Logarithm K) (q p : K) (hq : 0 ≤ q) (hp : 0 ≤ p)
    (allows : 0 < q → 0 < p) : -(q * ln.log q) + q ≤ -(q * ln.log p) + p := by
  by_cases possible : 0 < q
  · have ratio : 0 < p * q⁻¹ :=
      OrderedRing.mul_pos (allows possible) (Field.IsOrdered.inv_pos_iff.mpr possible)
    have cancel : q * (p * q⁻¹) = p := by grind
    have split := ln.log_mul q (p * q⁻¹) possible ratio
    have tangent := OrderedRing.mul_le_mul_of_nonneg_left (ln.log_le _ ratio) hq
    rw [cancel] at split
    have expand : q * (p * q⁻¹ - 1) = p - q := by grind
    rw [expand] at tangent
    rw [split]
    grind
  · have impossible : q = 0 := by grind
    subst impossible
    grind

/-- Gibbs' inequality: no guess has a lower expected log loss than the truth. -/
theorem gibbs (ln : Logarithm K) (truth guess : Distribution K labels)
    (allows : Allows truth guess) : crossEntropy ln truth truth ≤ crossEntropy ln truth guess := by
  have summed := total_le _ _ labels fun y within =>
    gibbs_term ln _ _ (truth.nonneg y within) (guess.nonneg y within) (allows y within)
  rw [total_add, total_add, truth.total_one, guess.total_one] at summed
  grind [crossEntropy]

/-- No predictor's risk is below the conditional entropy. -/
theorem conditional_gibbs (ln : Logarithm K) (input : Distribution K inputs)
    (truth guess : Nat → Distribution K labels)
    (allows : ∀ x, x < inputs → Allows (truth x) (guess x)) :
    risk ln input truth truth ≤ risk ln input truth guess :=
  total_le _ _ inputs fun x within =>
    OrderedRing.mul_le_mul_of_nonneg_left (gibbs ln _ _ (allows x within)) (input.nonneg x within)

/-- Theorem 3: a source pays at most the first predictor's risk less the conditional entropy. -/
theorem entropy_floor (ln : Logarithm K) (input : Distribution K inputs)
    (truth : Nat → Distribution K labels) (path : Nat → Nat → Distribution K labels) (steps : Nat)
    (allows : ∀ x, x < inputs → Allows (truth x) (path steps x)) :
    total (reward (risk ln input truth) path) steps
      ≤ risk ln input truth (path 0) - risk ln input truth truth :=
  finite_budget _ path steps _ (conditional_gibbs ln input truth _ allows)

end AuditCp
