# Bash completion for strata. Commands, options, views and choices come from its own help, so they are never stale.

_strata_help() {
  LC_ALL=C "$program" "$@" 2>/dev/null
}

_strata_offer() {
  mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$1" -- "$current")
}

_strata_offer_files() {
  compopt -o filenames 2>/dev/null
  mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "${1:--f}" -- "$current")
}

# The first column under a heading of a command's help.
_strata_list() {
  _strata_help "$1" --help | sed -n "/^$2:/,/^\$/ s/^  \([^ ]*\).*/\1/p"
}

# What the help shows after "--option=": nothing for a switch.
_strata_placeholder() {
  sed -nE "/^  (-., )?$1[=,]/ s/^[^=]*--[a-z-]*=([^ ]*).*/\1/p" <<<"$help"
}

_strata_offer_value() {
  case $1 in
    VIEW) _strata_offer "$(_strata_list report Views)" ;;
    FOLDER) _strata_offer_files -d ;;
    FILE* | PATH | RUN.er) _strata_offer_files ;;
    *'|'*) _strata_offer "${1//|/ }" ;;
  esac
}

# Sets $operands to the number of words so far that are neither options nor their values, and $value to the
# placeholder of the option that the current word belongs to. Bash makes a word of the "=" after an option.
_strata_scan() {
  local i word

  for ((i = first; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if [[ $word == = ]]; then
      continue
    elif [[ $value ]]; then
      value=
    elif [[ $word =~ ^--?[a-z][a-z-]*$ ]]; then
      value=$(_strata_placeholder "$word")
    elif [[ $word != -* ]]; then
      ((operands++))
    fi
  done
}

_strata() {
  local program=${COMP_WORDS[0]/#\~/$HOME} current=${COMP_WORDS[COMP_CWORD]#=} command=${COMP_WORDS[1]}
  local commands help first=2 operands=0 value=

  COMPREPLY=()
  commands=$(_strata_help --help | sed -n 's/^  strata \([a-z][a-z]*\) .*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxF -e "$command" <<<"$commands"; then
    help=$(_strata_help "$command" --help-all)
  else
    command="" first=1
    help=$(_strata_help --help-all)$'\n  --version'
  fi
  _strata_scan

  if [[ $value ]]; then
    _strata_offer_value "$value"
  elif [[ $command == record ]] && ((operands > 0)); then
    _strata_offer_files
  elif [[ $current == -* ]]; then
    _strata_offer "$(sed -nE 's/^  (-., )?(--?[a-zA-Z][a-zA-Z_-]*).*/\2/p' <<<"$help")"
  else
    case $command:$operands in
      report:0) _strata_offer "$(_strata_list report Views)" ;;
      chart:0) _strata_offer "$(_strata_list chart Kinds)" ;;
      export:0) _strata_offer "$(_strata_list export Formats)" ;;
      record:0) _strata_offer_files -c ;;
      *) _strata_offer_files ;;
    esac
    ((COMP_CWORD > 1)) || _strata_offer "$commands"
  fi
}

complete -F _strata strata
