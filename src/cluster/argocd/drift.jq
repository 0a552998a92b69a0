# Has Argo CD compare Git with what it sent, and not with what mirrorgate made of that. It reads model/original.rs's format.
#
# Argo CD runs an entry of jqPathExpressions as del(ENTRY). The first and last line close and reopen that call, so that
# the rest may set values. Where the rule gives no result, or fails, Argo CD keeps the object as it is.
empty)
| def note($name): .metadata.annotations[$name] // empty | fromjson;
  def locate($field):
    if $field | startswith("/") then
      . as $object | reduce ($field | split("/")[1:][] | gsub("~1"; "/") | gsub("~0"; "~")) as $key ([];
        . as $path | . + [if $object | getpath($path) | type == "array" then $key | tonumber else $key end])
    else
      ($field | split("/")) as [$list, $name]
      | path(.spec[$list][] | select(.name == $name) | .image | (objects.reference, strings))
    end;
  # Argo CD drops this field only to compare. Under RespectIgnoreDifferences it runs the rule for a sync too, and would
  # then copy each restored field from the cluster over Git's.
  select(.metadata.creationTimestamp == null)
  # Any writer can forge the annotation, so it counts on none of Kubernetes' own kinds that the webhook leaves alone.
| select(.kind == "Pod" or .kind == "ConfigMap" and .metadata.name == "patterns-operator-config"
    or (.apiVersion | test("[.].*/") and (test("[.]k8s[.]io/") | not)))
| . as $stored | note("mirrorgate.io/original") as $originals
  # A sync writes nothing if Git already has the stored value, so nothing would correct an outdated entry.
| ((select(all(.metadata.managedFields[]?; .manager != "argocd-controller" or .operation != "Apply"))
    | note("kubectl.kubernetes.io/last-applied-configuration")
    # If Git has the annotation too, Argo CD runs the rule on both sides.
    | select(.metadata.annotations["mirrorgate.io/original"] == null)) // {}) as $applied
  # Each change and each of its companions, from the end of a text to its start, so that no position moves.
| reduce (
    [$originals | to_entries[] | .key as $field | .value
      | .field = (if .text then $field | sub("/values.*"; "/values") else $field end),
        (.with // {} | to_entries[]
          | .value.field = (if .key | startswith("/") then .key else ($field | sub("[^/]*$"; "")) + .key end) | .value)]
    | sort_by(-(.text.at // 0))[]
  ) as $change (.;
    (try (
      (if .kind == "AppProject" then "/spec/sourceRepos" else $change.field end) as $field
      | locate($field) as $path | getpath($path) as $value
      | select($value != (($applied | getpath(locate($field)))? // null))
      | if .kind == "AppProject" then
          # What was appended for a source goes, as long as that source is there.
          select(any($stored.spec.sourceRepos[]; . == $change.from)) | setpath($path; $value - ($change.to | split(", ")))
        elif $change.text then
          # A value inside a text of Helm values.
          ($change + $change.text) as {$at, $from, $to}
          | select($value[$at:] | startswith($to)) | setpath($path; $value[:$at] + $from + $value[$at + ($to | length):])
        else
          select($value == $change.to)
          | if $change.was == "absent" then delpaths([$path])
            else setpath($path; if $change.was == "empty" then "" else $change.from end) end
        end
    )) // .)
| del(empty
