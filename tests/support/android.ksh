# Stand-ins for Android's programs, for the simulated phone's mksh. There is no PATH.
# SimulatedPhone sets the upper-case variables.

am() {
  if [[ $1 = get-current-user ]]; then print "$CURRENT_USER"; return; fi
  print -rN -- "$#" "$@" >>"$RECORD"
  local url package=default
  while (($#)); do
    case $1 in
      -d) url=$2; shift ;;
      -p) package=$2; shift ;;
    esac
    shift
  done
  [[ $url = market:* ]] && package=com.android.vending
  print -r "Starting: Intent { act=android.intent.action.VIEW dat=${url%%:*}://... }"
  [[ $START_DELAY = 0 ]] || /bin/sleep "$START_DELAY"
  if [[ -n $START_SAYS ]]; then print -ru2 -- "$START_SAYS"; return "$START_EXIT"; fi
  [[ " $HANDLERS " = *" $package "* ]] && return 0
  print -ru2 "Error: Activity not started, unable to resolve Intent { pkg=$package }"
  return "$START_EXIT"
}

pm() {
  if [[ $LISTING = broken || ($LISTING = secure-folder && $* != *--user*) ]]; then
    print -u2 "java.lang.SecurityException: Shell does not have permission to access user 150"
    return 255
  fi
  local package all="android $PACKAGES"
  [[ " $* " = *" -e "* ]] || all="$all $DISABLED"
  for package in $all; do print "package:$package"; done
}

getprop() { if [[ $1 = ro.serialno ]]; then print -r "$SERIAL"; else print -r "$ANDROID"; fi; }
cat() {
  print "Num       RefCount Protocol Flags    Type St Inode Path"
  local name
  for name in webview_devtools_remote_77 $SOCKETS; do print "0000: 00000002 00000000 00010000 0001 01 9 @$name"; done
}
grep() { /bin/grep "$@"; }
screencap() { /bin/sleep "$START_DELAY"; print -n "$SCREENCAP_SAYS"; /bin/cat "$RECORD.png"; }
cmd() { print -r "$RESOLVES"; }
dumpsys() {
  case $1 in
    power) print "  mWakefulness=$WAKEFULNESS" ;;
    activity)
      print "    Intent { dat=https://another-apps-secret.example/ }"
      print "  ResumedActivity: ActivityRecord{340e8b5 u0 $IN_FRONT} t293}" ;;
    *) print "  showing=$LOCKED" ;;
  esac
}
input() { [[ $KEYS = allowed ]] || { print -u2 "java.lang.SecurityException: INJECT_EVENTS"; return 255; }; }
