// Form controls. The older host has no switch, checkbox, select or text area, so all are our own.
import { type ButtonHTMLAttributes, type InputHTMLAttributes, type ReactNode, useId } from 'react'
import './controls.css'
import { Icon, type IconName } from './Icon.tsx'

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'outline' | 'ghost' | 'danger'
  icon?: IconName
}

export function Button({ variant = 'outline', icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="tr-button"
      data-variant={variant}
      data-icon-only={!children || undefined}
      {...rest}
    >
      {icon && <Icon name={icon} size={14} />}
      {children}
    </button>
  )
}

interface ToggleProps {
  label: string
  checked: boolean
  disabled?: boolean
  onChange(checked: boolean): void
}

/** Its label is for screen readers: the row beside it says what it switches. */
export function Switch({ label, checked, disabled, onChange }: ToggleProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="tr-switch"
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  )
}

export function Checkbox({ label, onChange, children, ...rest }: ToggleProps & { children?: ReactNode }): ReactNode {
  return (
    <label className="tr-checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      <span>{label}</span>
      {children}
    </label>
  )
}

interface FieldProps<T> {
  label: string
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean
  hint?: string
  value: T
  onChange(value: T): void
}

function Field(
  props: Omit<FieldProps<unknown>, 'value' | 'onChange'> & { children(id: string): ReactNode },
): ReactNode {
  const id = useId()
  return (
    <div className="tr-field">
      <label htmlFor={id} className={props.hideLabel ? 'tr-unseen' : undefined}>
        {props.label}
      </label>
      {props.children(id)}
      {props.hint && <p className="tr-muted">{props.hint}</p>}
    </div>
  )
}

type TextProps = FieldProps<string> &
  Pick<InputHTMLAttributes<HTMLElement>, 'type' | 'placeholder' | 'disabled' | 'required' | 'autoFocus'> & {
    /** Makes it a text area. */
    rows?: number
    isCode?: boolean
  }

export function TextField({ label, hideLabel, hint, onChange, rows, isCode, ...rest }: TextProps): ReactNode {
  const Tag = rows ? 'textarea' : 'input'
  return (
    <Field label={label} hideLabel={hideLabel} hint={hint}>
      {(id) => (
        <Tag
          id={id}
          rows={rows}
          className={isCode ? 'tr-input tr-code' : 'tr-input'}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => onChange(event.target.value)}
          {...rest}
        />
      )}
    </Field>
  )
}

type SelectProps<T> = FieldProps<T> & { options: { value: T; label: string }[]; disabled?: boolean }

export function Select<T extends string>({ options, value, disabled, onChange, ...field }: SelectProps<T>): ReactNode {
  return (
    <Field {...field}>
      {(id) => (
        <select
          id={id}
          className="tr-input"
          value={value}
          disabled={disabled}
          onChange={(e) => onChange(e.target.value as T)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

/** A few choices side by side, of which one holds. */
export function Choices<T extends string>({ label, options, value, onChange }: SelectProps<T>): ReactNode {
  return (
    <div className="tr-choices" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  )
}
