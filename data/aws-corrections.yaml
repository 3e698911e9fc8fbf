# Resource types that an action takes although the action table does not say so. All of a corrected action's types
# count as optional. The simulator may share the table's error, so added pairs are judged by the local evaluator.

# The table merges the classic and v2 load balancer APIs, and keeps only the classic types of actions that are in both.
- source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/225f4456/docs/install/iam_policy.json
  actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
  types:
    - loadbalancer/app/
    - loadbalancer/net/
    - loadbalancer/gwy/
    - targetgroup
    - listener/app
    - listener/net
    - listener/gwy
    - listener-rule/app
    - listener-rule/net
- source: Inferred from the entry above, as these actions are in both APIs too
  actions:
    - elasticloadbalancing:CreateLoadBalancer
    - elasticloadbalancing:DeleteLoadBalancer
    - elasticloadbalancing:ModifyLoadBalancerAttributes
  types: [loadbalancer/app/, loadbalancer/net/, loadbalancer/gwy/]

# An SCP that AWS manages, such as FullAWSAccess, has an ARN of another type.
- source: Inferred from the table's own `awspolicy` type, which it lists for no action
  actions: [organizations:DescribePolicy]
  types: [awspolicy]

# The table gives it no type, yet AWS refuses it "on resource: …cluster/NAME", and CAPA grants it only there.
- source: https://github.com/cortexlabs/cortex/issues/1232
  actions: [eks:CreateCluster]
  types: [cluster]

# The table marks each of these actions' types as required, though a call names just one resource.
- source: Inferred from the APIs, which take a single ARN or id
  actions:
    - arc-zonal-shift:GetManagedResource
    - dynamodb:DeleteResourcePolicy
    - dynamodb:GetResourcePolicy
    - dynamodb:ListTagsOfResource
    - dynamodb:PutResourcePolicy
    - dynamodb:TagResource
    - dynamodb:UntagResource
    - elasticloadbalancing:AddListenerCertificates
    - elasticloadbalancing:CreateRule
    - elasticloadbalancing:DeleteListener
    - elasticloadbalancing:DeleteRule
    - elasticloadbalancing:ModifyListener
    - elasticloadbalancing:ModifyListenerAttributes
    - elasticloadbalancing:ModifyRule
    - elasticloadbalancing:RemoveListenerCertificates
    - elasticloadbalancing:SetRulePriorities
    - route53:ChangeTagsForResource
  types: []

# The table merges API Gateway's two APIs, and keeps only the REST types of the verbs that are in both.
- source: Inferred from the APIs, whose calls are authorized as their HTTP verb on their path
  actions: [apigateway:DELETE, apigateway:GET, apigateway:PATCH]
  types: [api, apimapping, route]
- source: Inferred from the APIs, whose calls are authorized as their HTTP verb on their path
  actions: [apigateway:POST]
  types: [apimappings, apis, integrations, resource, routes, tags]
- source: Inferred from the APIs, whose calls are authorized as their HTTP verb on their path
  actions: [apigateway:PUT]
  types: [api, apis, integration, method]

# The table marks each of these actions' types as required, though a call names only some of them.
- source: Inferred from the APIs, which take a single ARN or id
  actions:
    - aoss:ListTagsForResource
    - aoss:TagResource
    - aoss:UntagResource
    - athena:ListTagsForResource
    - athena:TagResource
    - athena:UntagResource
    - bedrock:CreateInferenceProfile
    - bedrock:GetInferenceProfile
    - bedrock:ListTagsForResource
    - es:AddTags
    - es:ListTags
    - es:RemoveTags
    - network-firewall:AssociateFirewallPolicy
    - network-firewall:DeleteRuleGroup
  types: []

# The table gives these no type, yet AWS's BedrockAgentCoreFullAccess grants them only on AgentCore's ARNs.
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateAgentRuntime]
  types: [runtime]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateBrowser]
  types: [browser-custom]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateBrowserProfile]
  types: [browser-profile]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateCodeInterpreter]
  types: [code-interpreter-custom]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateGateway]
  types: [gateway]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateHarness]
  types: [harness]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreateMemory]
  types: [memory]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:CreatePolicyEngine]
  types: [policy-engine]
- source: Inferred from the managed policy BedrockAgentCoreFullAccess
  actions: [bedrock-agentcore:ManageAdminPolicy]
  types: [gateway]
