schema: iamready.needs/v1
name: terraform-apigateway
cloud: aws
about: What Terraform's REST APIs need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/apigateway
  tagging: https://github.com/mattclay/aws-terminator/pull/284
source: provider

types:
  # A call is authorized as its HTTP verb on its path: POST on the collection, the others on the member.
  aws_api_gateway_rest_api:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.id}"]
    needs:
      - reason: Create the API
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis"]
        phases: [create]
        inferred: true
      - reason: Tag the new API
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the API's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true
      - reason: Load its OpenAPI definition
        if_field: [values.body]
        actions: [apigateway:PUT]
        phases: [create]
        inferred: true
      - reason: Load its OpenAPI definition again
        if_field: [changed.body, changed.parameters]
        actions: [apigateway:PUT]
        phases: [update]
        possible: true
        inferred: true
      - reason: Set the API's policy
        if_field: [values.policy]
        actions: [apigateway:UpdateRestApiPolicy]
        phases: [create]
        possible: true
        inferred: true
      - reason: Change the API's policy
        if_field: [changed.policy]
        actions: [apigateway:UpdateRestApiPolicy]
        phases: [update]
        possible: true
        inferred: true

  aws_api_gateway_rest_api_policy:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}"]
    needs:
      - reason: Set the API's policy
        actions: [apigateway:UpdateRestApiPolicy]
        phases: [create, update, delete]
        possible: true
        inferred: true

  aws_api_gateway_rest_api_put:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}"]

  aws_api_gateway_resource:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.id}"]
    needs:
      - reason: Create the resource
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.parent_id}"]
        phases: [create]
        inferred: true

  aws_api_gateway_method:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.resource_id}/methods/${values.http_method}"

  aws_api_gateway_method_response:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.resource_id}/methods/${values.http_method}/responses/${values.status_code}"

  aws_api_gateway_integration:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.resource_id}/methods/${values.http_method}/integration"
    needs:
      - reason: Give API Gateway the role that calls the backend
        if_field: [values.credentials]
        unless_field: [values.credentials=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials}"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the backend
        if_field: [values.credentials]
        unless_field: [values.credentials=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials}"]
        phases: [update]
        possible: true
        inferred: true

  aws_api_gateway_integration_response:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/resources/${values.resource_id}/methods/${values.http_method}/integration/responses/${values.status_code}"

  aws_api_gateway_deployment:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/deployments/${values.id}"]
    needs:
      - reason: Create the deployment
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/deployments"]
        phases: [create]
        inferred: true

  aws_api_gateway_stage:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/stages/${values.stage_name}"]
    needs:
      - reason: Create the stage
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/stages"]
        phases: [create]
        inferred: true
      - reason: Tag the new stage
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the stage's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_method_settings:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/stages/${values.stage_name}"]

  aws_api_gateway_authorizer:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/authorizers/${values.id}"]
    needs:
      - reason: Create the authorizer
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/authorizers"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the authorizer
        if_field: [values.authorizer_credentials]
        unless_field: [values.authorizer_credentials=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.authorizer_credentials}"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the authorizer
        if_field: [values.authorizer_credentials]
        unless_field: [values.authorizer_credentials=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.authorizer_credentials}"]
        phases: [update]
        possible: true
        inferred: true

  aws_api_gateway_model:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/models/${values.name}"]
    needs:
      - reason: Create the model
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/models"]
        phases: [create]
        inferred: true

  aws_api_gateway_request_validator:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/requestvalidators/${values.id}"]
    needs:
      - reason: Create the validator
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/requestvalidators"]
        phases: [create]
        inferred: true

  aws_api_gateway_gateway_response:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/gatewayresponses/${values.response_type}"

  aws_api_gateway_documentation_part:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/documentation/parts/*"]
    needs:
      - reason: Create the documentation part
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/documentation/parts"]
        phases: [create]
        inferred: true

  aws_api_gateway_documentation_version:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/documentation/versions/${values.version}"
    needs:
      - reason: Create the documentation version
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.rest_api_id}/documentation/versions"]
        phases: [create]
        inferred: true

  aws_api_gateway_account:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/account"]
    needs:
      - reason: Give API Gateway the role that writes logs
        if_field: [values.cloudwatch_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.cloudwatch_role_arn}"]
        phases: [create, update]
        inferred: true

  aws_api_gateway_api_key:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apikeys/${values.id}"]
    needs:
      - reason: Create the key
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apikeys"]
        phases: [create]
        inferred: true
      - reason: Tag the new key
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the key's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_usage_plan:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/usageplans/${values.id}"]
    needs:
      - reason: Create the usage plan
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/usageplans"]
        phases: [create]
        inferred: true
      - reason: Tag the new usage plan
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the usage plan's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_usage_plan_key:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/usageplans/${values.usage_plan_id}/keys/${values.key_id}"]
    needs:
      - reason: Create the usage plan's key
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/usageplans/${values.usage_plan_id}/keys"]
        phases: [create]
        inferred: true

  aws_api_gateway_client_certificate:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/clientcertificates/${values.id}"]
    needs:
      - reason: Create the certificate
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/clientcertificates"]
        phases: [create]
        inferred: true
      - reason: Tag the new certificate
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the certificate's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_vpc_link:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/vpclinks/${values.id}"]
    needs:
      - reason: Create the VPC link
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/vpclinks"]
        phases: [create]
        inferred: true
      - reason: Tag the new VPC link
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the VPC link's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_domain_name:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}${?+${values.domain_name_id}}"]
    needs:
      - reason: Create the domain name
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/domainnames"]
        phases: [create]
        inferred: true
      - reason: Tag the new domain name
        if_field: [values.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        tagged: true
        source: tagging
      - reason: Change the domain name's tags
        if_field: [changed.tags_all]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_api_gateway_base_path_mapping:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}${?+${values.domain_name_id}}/basepathmappings/${values.base_path}"
    needs:
      - reason: Create the mapping
        actions: [apigateway:POST]
        resources:
          - "arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}${?+${values.domain_name_id}}/basepathmappings"
        phases: [create]
        inferred: true
